package proc

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Scratch makes a private folder that lasts until remove is called or llpass
// exits. Its path is absolute, and always of the same length, as that can show
// in counts of machine instructions.
func Scratch() (dir string, remove func(), err error) { return ScratchIn(os.TempDir()) }

// ScratchIn is [Scratch] in another temporary folder.
func ScratchIn(parent string) (dir string, remove func(), err error) {
	dir, err = filepath.Abs(filepath.Join(parent, "llpass-"+rand.Text()[:12]))
	if err != nil {
		return "", nil, err
	}
	remove, err = Temporary(dir, func() error { return os.Mkdir(dir, 0o700) })
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", nil, fmt.Errorf("cannot use the temporary folder %s: %w; set TMPDIR to another", parent, cause.Err)
	}
	return dir, remove, err
}

// Temporary calls create, which makes a file or folder at path. Whatever is
// there is removed when remove is called or llpass exits.
func Temporary(path string, create func() error) (remove func(), err error) {
	exiting.RLock()
	defer exiting.RUnlock()
	if err := create(); err != nil {
		return nil, err
	}
	removeAll := func() { _ = os.RemoveAll(path) }
	forget := atExit(removeFiles, removeAll)
	return func() {
		removeAll()
		forget()
	}, nil
}
