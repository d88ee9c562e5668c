package suite

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

// maxArchive is the size of the largest archive, in bytes.
const maxArchive = 4 << 30

// An Archive is a release of a project's sources, as tar packs it.
type Archive struct {
	SHA256 string
	// File, URL and Debian, a source package, say where to get it. They are tried in that order.
	File, URL, Debian string

	// Into is the folder to unpack it in. Keep, unless empty, holds patterns of the only paths to take.
	Into string
	Keep []string

	// anyRelease accepts the release that this system's Debian package has, which apt checks.
	anyRelease bool
	// isCrate says that it is Debian's binary package of a crate's sources.
	isCrate bool
	cached  string // its path, once it is fetched
}

func (a *Archive) name() string {
	if a.File != "" {
		return filepath.Base(a.File)
	}
	address, _, _ := strings.Cut(a.URL, "?")
	return path.Base(address)
}

// Unpack puts the program's archives, which [Fetch] has got, and its embedded files in dir.
func (p *Program) Unpack(ctx context.Context, dir string) error {
	for _, a := range p.Archives {
		if err := a.unpack(ctx, dir); err != nil {
			return fmt.Errorf("cannot unpack %s: %w", a.name(), err)
		}
	}
	if p.Embedded == nil {
		return nil
	}
	return os.CopyFS(dir, p.Embedded)
}

// extract unpacks the whole archive in dir.
func (a *Archive) extract(ctx context.Context, dir string) error {
	script := `tar -x --no-same-owner -f "$0"`
	if a.isCrate {
		script = `ar x "$0"; tar -x --no-same-owner -f data.tar*; mv usr/share/cargo/registry/*/ crate; rm -r usr debian-binary *.tar*`
	}
	cmd := proc.Command(ctx, "sh", "-ec", script, a.cached)
	cmd.Dir = dir
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %.1000q", err, bytes.TrimSpace(said))
	}
	return nil
}

func (a *Archive) unpack(ctx context.Context, dir string) error {
	whole, remove, err := proc.ScratchIn(dir) // beside its goal, so that files can be moved
	if err != nil {
		return err
	}
	defer remove()
	if err := a.extract(ctx, whole); err != nil {
		return err
	}
	// A root keeps the archive's links from leading anywhere else.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	top := filepath.Base(whole)
	if entries, _ := os.ReadDir(whole); len(entries) == 1 && entries[0].IsDir() {
		top = filepath.Join(top, entries[0].Name())
	}
	paths, err := a.kept(os.DirFS(filepath.Join(dir, top)))
	if err != nil {
		return err
	}
	for _, path := range paths {
		goal := filepath.Join(a.Into, path)
		if err := root.MkdirAll(filepath.Dir(goal), 0o700); err != nil {
			return err
		}
		if err := root.Rename(filepath.Join(top, path), goal); err != nil {
			return err
		}
	}
	return nil
}

// kept returns the paths to take from the unpacked archive.
func (a *Archive) kept(release fs.FS) ([]string, error) {
	if len(a.Keep) == 0 {
		return fs.Glob(release, "*")
	}
	var paths []string
	for _, pattern := range a.Keep {
		matches, _ := fs.Glob(release, path.Clean(pattern))
		if len(matches) == 0 {
			return nil, fmt.Errorf("it holds no %q", pattern)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}
