package main

import (
	"fmt"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"
	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/shared/backup"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:   "backup FILE",
		Short: "Back up a running feedwire into one file",
		Long: "Back up a running feedwire into one file, which is replaced only once the new backup is whole.\n" +
			"Credentials stay encrypted, and the key is not in the file: keep a copy of it too.",
		Example: "  feedwire backup monday.backup",
		Args:    cobra.ExactArgs(1),
		RunE:    writeBackup,
	})
}

func writeBackup(command *cobra.Command, args []string) error {
	file, err := renameio.NewPendingFile(args[0], renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // It does nothing once the file is in place.
	resp, err := remote.Open(command.Context(), http.MethodGet, "/backup", nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if _, err := backup.Verify(io.TeeReader(resp.Body, file)); err != nil {
		return fmt.Errorf("%w; the server's log may say why", err)
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err == nil {
		fmt.Printf("Wrote %s (%s). Restoring it needs the same key: FEEDWIRE_KEY, or the data folder's key file.\n", args[0], humanize.IBytes(uint64(size)))
	}
	return err
}
