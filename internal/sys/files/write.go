package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes, unless fill fails.
// The writer is buffered. An existing file keeps its permissions, a symbolic
// link is followed, and a device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	// The temporary file's name would only confuse.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

func write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	// /dev/stdout may lead to a regular file that the shell holds open.
	descriptor := path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
	if exists && (descriptor || !old.Mode().IsRegular()) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return fillAndClose(f, fill)
	}
	if path, err = followLinks(path); err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	temp := fmt.Sprintf("%s.llpass-%016x.tmp", dir, rand.Uint64())
	var f *os.File
	remove, err := proc.Temporary(temp, func() (err error) {
		f, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return err
	}
	defer remove()
	if exists {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fillAndClose(f, fill); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// followLinks returns the file that path names, which need not exist yet.
func followLinks(path string) (string, error) {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many levels of symbolic links")}
}

func fillAndClose(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 256<<10)
	err := fill(w)
	if err == nil {
		err = w.Flush()
	}
	if closed := f.Close(); err == nil {
		err = closed
	}
	return err
}
