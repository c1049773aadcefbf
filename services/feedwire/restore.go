package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/composer"
	"github.com/feedwire/feedwire/services/differ"
	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/services/websub"
	"github.com/feedwire/feedwire/shared/backup"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:   "restore FILE",
		Short: "Restore a backup into an empty data folder or NATS server",
		Long: "Restore a backup into a data folder that has no nats/ or badger/, or with --nats into a server that feedwire has not used.\n" +
			"It needs the key that the backup was made with. --shards sets the number of shards anew.",
		Example: `  feedwire restore monday.backup --data /var/lib/feedwire
  FEEDWIRE_KEY=… feedwire restore monday.backup --nats nats://nats-1,nats://nats-2,nats://nats-3`,
		Args: cobra.ExactArgs(1),
		RunE: restore,
	})
}

var placers = map[string]store.Placer{"differ": differ.Place, "publisher": outbox.Place, "websub": websub.Place, "composer": composer.Place}

func restore(command *cobra.Command, args []string) (err error) {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := backup.Verify(file)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	p, dir := &process{}, global.dir()
	defer p.close()
	if err := p.lock(); err != nil {
		return err
	}
	if err := checkRestorable(header); err != nil {
		return err
	}
	// Badger serves as scratch space, and the first start fills it from NATS.
	p.closers = append(p.closers, func() error {
		if err != nil {
			return errors.Join(os.RemoveAll(dir.Badger()), os.RemoveAll(dir.NATS()))
		}
		return os.RemoveAll(dir.Badger())
	})
	if err := p.open(command.Context(), nil, ""); err != nil {
		return err
	}
	if err := backup.Restore(command.Context(), p.Env, file, placers); err != nil {
		return err
	}
	fmt.Printf("Restored %s as of %s. Whatever was posted since then will be posted again, unless you hold it back as docs/operations.md describes.\n",
		english.Plural(p.Catalog.Count(catalog.KindFeeds), "feed", "feeds"), header.Created.Local().Format(time.DateTime))
	return nil
}

func checkRestorable(header backup.Header) error {
	for _, folder := range []string{global.dir().NATS(), global.dir().Badger()} {
		if _, err := os.Stat(folder); err == nil {
			return fmt.Errorf("%s exists; move it away, or choose another folder with --data", folder)
		}
	}
	if _, err := global.dir().Read("key"); err != nil && os.Getenv("FEEDWIRE_KEY") == "" {
		return fmt.Errorf("a restore needs the key that the backup was made with; set FEEDWIRE_KEY, or copy the old data folder's key file into %s", global.data)
	}
	key, err := loadKey()
	if err != nil {
		return err
	}
	return header.CheckKey(key)
}
