package measure

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
)

// An entry is a file, folder or link that is copied or sent.
type entry struct {
	Name     string
	Mode     fs.FileMode
	Modified time.Time
	Link     string
	Data     []byte // of a file that is sent

	source string // the path of a file that is copied
}

// eachEntry visits what dir holds, less version control, in an order that is always the same.
func eachEntry(dir string, visit func(name string, info fs.FileInfo) error) error {
	root := dir + string(filepath.Separator) // which follows dir if it is a link
	return filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case found.IsDir() && (found.Name() == ".git" || isOurs(path)):
			return fs.SkipDir
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		name, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		return visit(name, info)
	})
}

// isOurs reports whether a folder is from proc.Scratch, which a suite kept in /tmp must not copy into itself.
func isOurs(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), "llpass-") {
		return false
	}
	parent, _ := os.Stat(filepath.Dir(path))
	temporary, _ := os.Stat(os.TempDir())
	return os.SameFile(parent, temporary)
}

func listFolder(dir string) (entries []entry, err error) {
	err = eachEntry(dir, func(name string, info fs.FileInfo) (err error) {
		e := entry{Name: name, Mode: info.Mode(), Modified: info.ModTime()}
		switch {
		case e.Mode.IsRegular():
			e.source = filepath.Join(dir, name)
		case e.Mode&fs.ModeSymlink != 0:
			e.Link, err = os.Readlink(filepath.Join(dir, name))
		case !e.Mode.IsDir():
			return nil // a pipe or a socket
		}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// copyFolder copies what from holds over what to holds. The copies keep their
// times, by which make decides what to remake.
func copyFolder(to, from string) error {
	entries, err := listFolder(from)
	if err != nil {
		return err
	}
	return unpackFolder(to, entries)
}

// packFolder returns the entries of dir with their contents, for another host.
func packFolder(dir string) ([]entry, error) {
	entries, err := listFolder(dir)
	if err != nil {
		return nil, err
	}
	room := int64(maxSent)
	for i, e := range entries {
		if e.source == "" {
			continue
		}
		if entries[i].Data, err = files.Read(e.source, room); err != nil {
			return nil, fmt.Errorf("a build that goes to a host may hold %d bytes in all: %w", maxSent, err)
		}
		room -= int64(len(entries[i].Data))
	}
	return entries, nil
}

func unpackFolder(dir string, entries []entry) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, e := range entries {
		if err := e.create(root); err != nil {
			return err
		}
	}
	// A folder's time is set last, as filling it changes that.
	for _, e := range slices.Backward(entries) {
		if e.Link != "" {
			continue
		}
		if err := root.Chtimes(e.Name, e.Modified, e.Modified); err != nil {
			return err
		}
	}
	return nil
}

func (e entry) create(root *os.Root) error {
	if e.Mode.IsDir() {
		return root.MkdirAll(e.Name, 0o700)
	}
	_ = root.Remove(e.Name) // an archive may have put one there
	if e.Link != "" {
		return root.Symlink(e.Link, e.Name)
	}
	var contents io.Reader = bytes.NewReader(e.Data)
	if e.source != "" {
		f, err := os.Open(e.source)
		if err != nil {
			return files.ReadError(e.source, err)
		}
		defer f.Close()
		contents = f
	}
	return withoutForks(func() error {
		f, err := root.OpenFile(e.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.Mode.Perm()|0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(f, contents)
		return cmp.Or(err, f.Close())
	})
}

func writeProgram(path, script string) error {
	return withoutForks(func() error { return os.WriteFile(path, []byte(script), 0o700) })
}

// withoutForks runs write while no goroutine starts a process. One that inherits
// a program while it is open for writing keeps it from running.
func withoutForks(write func() error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return write()
}
