package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOpenAfterAKillThatLeftEmptyFiles(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(dir)
	must(t, err)
	local := db.Local("test", 0)
	tx := local.Begin()
	tx.Put("kept", []byte("1"))
	must(t, local.Commit(tx))
	must(t, local.Flush())
	must(t, db.Close())
	for _, name := range []string{"00007.mem", "000007.vlog"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}

	db, err = Open(dir)
	must(t, err)
	defer db.Close()
	if _, found := db.Local("test", 0).Begin().Get("kept"); !found {
		t.Error("the data is gone")
	}
}
