// Package files reads files as people save them, and replaces them all at once,
// so that a failure or a kill leaves the old contents in place.
package files

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/llpass/llpass/internal/sys/mapped"
)

// UTF8 returns text as UTF-8 without a byte order mark. Text that is marked as
// UTF-16, as PowerShell and Notepad write it, is converted.
func UTF8(text []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// Read returns the contents of the file at path, and refuses one of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, ReadError(path, err)
	}
	defer f.Close()
	return ReadAll(path, f, limit)
}

// Map is [Read] by [mapped.File], if the file is large and the system allows.
func Map(path string, limit int64) ([]byte, error) {
	const worthMapping = 256 << 10
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() >= worthMapping && info.Size() <= limit {
		if data := mapped.File(path); data != nil {
			return data, nil
		}
	}
	return Read(path, limit)
}

// ReadAll is [Read] for an open file, which messages call name. It reads one of
// known size in one allocation.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("cannot read %s: it is larger than the limit of %d bytes", name, limit)
	size := sizeOf(r)
	if size > limit {
		return nil, tooLarge
	}
	data := make([]byte, size+1) // one more, to see the end
	useHugePages(data)
	n, err := io.ReadFull(r, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return data[:n], nil
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(data), r), limit+1))
	}
	if err != nil {
		return nil, ReadError(name, err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// sizeOf returns 0 for a pipe or a device.
func sizeOf(r io.Reader) int64 {
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// ReadError words the failure to open or read path without the system call's name.
func ReadError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

// SHA256 returns the checksum of a file, in hexadecimal.
func SHA256(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", ReadError(path, err)
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return "", ReadError(path, err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
