package measure

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A file is an entry of a folder that is copied or sent. A link's Data is its target.
type file struct {
	Name string
	Mode fs.FileMode
	Data []byte
}

// eachFile visits what dir holds, less version control, in an order that is always the same.
func eachFile(dir string, visit func(file)) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f, path := file{Name: name, Mode: info.Mode()}, filepath.Join(dir, name)
		switch {
		case f.Mode.IsDir() && (entry.Name() == ".git" || isOurs(path)):
			return fs.SkipDir
		case f.Mode.IsRegular():
			f.Data, err = os.ReadFile(path)
		case f.Mode&fs.ModeSymlink != 0:
			var target string
			target, err = os.Readlink(path)
			f.Data = []byte(target)
		case !f.Mode.IsDir():
			return nil
		}
		visit(f)
		return err
	})
}

// isOurs reports whether a folder is from proc.Scratch, which a suite kept in /tmp must not copy into itself.
func isOurs(path string) bool {
	ours, _ := filepath.Match(filepath.Join(absolute(os.TempDir()), "llpass-*"), absolute(path))
	return ours
}

func readFiles(dir string) (files []file, err error) {
	err = eachFile(dir, func(f file) { files = append(files, f) })
	return files, err
}

func writeFiles(dir string, files []file) error {
	// Other goroutines start processes, and one that inherits a program while it is
	// open for writing keeps it from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		switch {
		case f.Mode.IsDir():
			err = root.Mkdir(f.Name, 0o700)
		case f.Mode.IsRegular():
			err = root.WriteFile(f.Name, f.Data, f.Mode.Perm()|0o600)
		default:
			err = root.Symlink(string(f.Data), f.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
