package results

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

// maxFile is the size of the largest file of results, in bytes.
const maxFile = 256 << 20

// Load reads a set from each file or folder. The sets of a folder become one,
// with rows such as "speed/maze", unless it is the only path: then they are
// returned apart, with the baseline first. The folder of a history stands for
// its last commit, or if it is the only path for its last two.
func Load(paths []string) ([]*Set, error) {
	if len(paths) == 0 {
		return nil, errors.New("no results to compare")
	}
	var sets []*Set
	for _, path := range paths {
		if !isFolder(path) {
			set, err := loadFile(path)
			if err != nil {
				return nil, err
			}
			sets = append(sets, set)
			continue
		}
		parts, err := loadFolder(path)
		if err != nil {
			return nil, err
		}
		commits := commitsOf(parts)
		switch {
		case len(paths) == 1 && commits != nil:
			return lastCommits(commits, 2), nil
		case len(paths) == 1:
			return parts, nil
		case commits != nil:
			sets = append(sets, lastCommits(commits, 1)...)
		default:
			sets = append(sets, merged(filepath.Base(path), parts))
		}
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

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func loadFile(path string) (*Set, error) {
	text, err := files.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	if text, err = files.UTF8(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set, err := Read(path, text)
	if err != nil {
		return nil, err
	}
	set.Label = Unescape(strings.TrimSuffix(filepath.Base(path), extension))
	return set, nil
}

// loadFolder returns "none" first, and the others in the order in which they were measured.
func loadFolder(dir string) ([]*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, files.ReadError(dir, err)
	}
	var sets []*Set
	for _, entry := range entries {
		isAppleDouble := strings.HasPrefix(entry.Name(), "._")
		if !strings.HasSuffix(entry.Name(), extension) || isAppleDouble {
			continue
		}
		set, err := loadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	if len(sets) == 0 {
		return nil, fmt.Errorf("%s holds no results; `llpass bench -o DIR` writes them", dir)
	}
	place := func(s *Set) int {
		if s.Label == "none" {
			return -1
		}
		column, _ := strconv.Atoi(s.Config[ColumnKey])
		return column
	}
	slices.SortStableFunc(sets, func(a, b *Set) int { return cmp.Compare(place(a), place(b)) })
	return sets, nil
}
