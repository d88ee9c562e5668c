package cc

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
)

// A cache is the folder of hooks and plans. Compilers load code from it, so it
// is private. Any of its files may be removed between builds.
type cache string

// keepFor is how long a plan stays in the cache after its last use.
const keepFor = 30 * 24 * time.Hour

// openCache falls back on the temporary folder, as package builds often have no home.
func openCache() (cache, error) {
	if parent, err := os.UserCacheDir(); err == nil {
		if dir := filepath.Join(parent, "llpass", "builds"); files.MakePrivateDir(dir) == nil {
			return cache(dir), nil
		}
	}
	dir := files.Absolute(filepath.Join(os.TempDir(), fmt.Sprint("llpass-builds-", os.Getuid())))
	if err := files.MakePrivateDir(dir); err != nil {
		return "", fmt.Errorf("there is no place for the compiler's hook: %w; set XDG_CACHE_HOME to a folder of yours", err)
	}
	return cache(dir), nil
}

func (c cache) path(name string) string { return filepath.Join(string(c), name) }

// prune removes the plans that have long been unused, each with the files named after it.
func (c cache) prune() {
	entries, _ := os.ReadDir(string(c)) // what stays costs only room
	unused := map[string]bool{}
	for _, entry := range entries {
		if stem, isPlan := strings.CutSuffix(entry.Name(), planSuffix); isPlan {
			info, err := entry.Info()
			unused[stem] = err == nil && time.Since(info.ModTime()) > keepFor
		}
	}
	for _, entry := range entries {
		if stem, _, _ := strings.Cut(entry.Name(), "."); unused[stem] {
			_ = os.Remove(c.path(entry.Name()))
		}
	}
}

// reuse reports whether a file exists, and keeps it from being pruned.
func reuse(path string) bool {
	info, err := os.Stat(path)
	if err == nil && time.Since(info.ModTime()) > 24*time.Hour {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is made again
	}
	return err == nil
}

// digest returns a file name that stands for values, as package fmt prints them.
func digest(values ...any) string { return digestOf(fmt.Appendf(nil, "%q", values)) }

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// stamp tells versions of a file apart without reading it.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}

// link makes path a symbolic link to target, unless another process has just done so.
func link(target, path string) error {
	if err := os.Symlink(target, path); !os.IsExist(err) {
		return err
	}
	return nil
}
