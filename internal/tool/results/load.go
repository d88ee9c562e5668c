package results

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

const extension = ".txt"

// FileName returns the name of the file for a pipeline's results.
func FileName(label string) string {
	name := Escape(label)
	if plain := strings.ReplaceAll(name, "%2D", "-"); !strings.Contains(plain, "%") {
		name = plain // a final "-2" troubles only a benchmark's name
	}
	if len(name) > 200 {
		name = fmt.Sprintf("%s-%.4x", strings.ToValidUTF8(name[:190], ""), sha256.Sum256([]byte(label)))
	}
	return name + extension
}

// Load reads a set from each file or folder. The sets of a folder become one,
// with rows such as "speed/maze", unless it is the only path: then they are
// returned apart, with "none" first.
func Load(paths []string) ([]*Set, error) {
	if len(paths) == 0 {
		return nil, errors.New("no results to compare")
	}
	var sets []*Set
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			set, err := loadFile(path)
			if err != nil {
				return nil, err
			}
			sets = append(sets, set)
			continue
		}
		parts, err := loadFolder(path)
		if err != nil || len(paths) == 1 {
			return parts, err
		}
		whole := &Set{Label: filepath.Base(path)}
		for _, part := range parts {
			whole.Merge(part, part.Label+"/")
		}
		sets = append(sets, whole)
	}
	labels := map[string]bool{}
	for _, set := range sets {
		labels[set.Label] = true
	}
	for i, set := range sets {
		if len(labels) < len(sets) {
			set.Label = strings.TrimSuffix(paths[i], extension)
		}
	}
	return sets, nil
}

func loadFile(path string) (*Set, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	if text, err = files.UTF8(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set, err := Read(path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	set.Label = Unescape(strings.TrimSuffix(filepath.Base(path), extension))
	return set, nil
}

func loadFolder(dir string) ([]*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, files.ReadError(dir, err)
	}
	var sets []*Set
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), extension) {
			continue
		}
		set, err := loadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if set.Label == "none" {
			sets = slices.Insert(sets, 0, set)
		} else {
			sets = append(sets, set)
		}
	}
	if len(sets) == 0 {
		return nil, fmt.Errorf("%s holds no results; `llpass bench -o DIR` writes them", dir)
	}
	return sets, nil
}
