package suite

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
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

// A cache is a folder of archives. Those that llpass puts there are named by
// their checksums, and those that the user puts there keep their names.
type cache struct {
	dir   string
	apt   apt
	notes []string
}

// Fetch finds or downloads the programs' archives, and checks them. It returns
// what a reader of the results should know about them.
func Fetch(ctx context.Context, programs []*Program) (notes []string, err error) {
	c := &cache{}
	defer c.apt.close()
	var missing []string
	for _, p := range programs {
		for _, a := range p.Archives {
			if err := c.fetch(ctx, a); err != nil {
				return nil, fmt.Errorf("%q: %w", p.Name, cmp.Or(ctx.Err(), err))
			}
			if a.cached == "" {
				missing = append(missing, a.describe())
			}
		}
	}
	if len(missing) == 0 {
		return c.notes, nil
	}
	message := fmt.Sprintf("source archives are missing; put these in %s:\n  %s", c.dir, strings.Join(missing, "\n  "))
	return nil, errors.Join(errors.New(message), c.apt.failure)
}

func (a *Archive) describe() string {
	origin := ""
	switch {
	case a.anyRelease:
		origin = ", from Debian 12's package " + a.Debian
	case a.Debian != "":
		origin = ", from Debian's source package " + a.Debian
	}
	return fmt.Sprintf("%s%s (sha256 %s)", a.name(), origin, a.SHA256)
}

func (c *cache) open() error {
	home, err := os.UserCacheDir()
	if err != nil {
		return fmt.Errorf("there is no folder to keep archives in: %w", err)
	}
	if c.dir, err = filepath.Abs(filepath.Join(home, "llpass", "archives")); err != nil {
		return err
	}
	return os.MkdirAll(c.dir, 0o777)
}

// fetch sets a.cached, unless the archive is nowhere to be had.
func (c *cache) fetch(ctx context.Context, a *Archive) error {
	if a.cached != "" {
		return nil
	}
	if err := c.open(); err != nil {
		return err
	}
	if _, err := os.Stat(a.File); err == nil && !a.anyRelease {
		return c.addFile(a, a.File)
	}
	kept := filepath.Join(c.dir, a.SHA256)
	if sum, _ := files.SHA256(kept); sum == a.SHA256 {
		a.cached = kept
		return nil
	}
	supplied := filepath.Join(c.dir, a.name())
	if info, err := os.Stat(supplied); err == nil && info.Mode().IsRegular() {
		return c.addFile(a, supplied)
	}
	switch {
	case a.URL != "":
		return c.download(ctx, a)
	case a.Debian != "":
		return c.fromDebian(ctx, a)
	}
	return nil
}

func (c *cache) addFile(a *Archive, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return files.ReadError(path, err)
	}
	defer f.Close()
	return c.add(a, path, f)
}

// add keeps what r holds, if that is the archive. Messages call it origin.
func (c *cache) add(a *Archive, origin string, r io.Reader) error {
	kept := filepath.Join(c.dir, a.SHA256)
	err := files.Write(kept, func(w io.Writer) error {
		digest := sha256.New()
		size, err := io.Copy(io.MultiWriter(w, digest), io.LimitReader(r, maxArchive+1))
		sum := fmt.Sprintf("%x", digest.Sum(nil))
		switch {
		case err != nil:
			return files.ReadError(origin, err)
		case size > maxArchive:
			return fmt.Errorf("%s is larger than the limit of %d bytes", origin, int64(maxArchive))
		case sum != a.SHA256:
			return fmt.Errorf("%s has the wrong checksum: its sha256 is %s, not %s", origin, sum, a.SHA256)
		}
		return nil
	})
	if err == nil {
		a.cached = kept
	}
	return err
}

func (c *cache) download(ctx context.Context, a *Archive) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept-Encoding", "identity") // or a .tar.gz may arrive unpacked
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return c.add(a, a.URL, response.Body)
		}
		err = fmt.Errorf("%s answers %s", a.URL, response.Status)
	}
	return fmt.Errorf("%w; put %s in %s", err, a.name(), c.dir)
}

// fromDebian takes the archive from this system's source package.
func (c *cache) fromDebian(ctx context.Context, a *Archive) error {
	// Another release than the one named stays in a folder of its package's name.
	others := filepath.Join(c.dir, "apt", a.Debian)
	if kept, _ := os.ReadDir(others); len(kept) > 0 && a.anyRelease {
		return c.substitute(a, filepath.Join(others, kept[0].Name()))
	}
	got := c.apt.fetch(ctx, a)
	if got == "" {
		return ctx.Err()
	}
	if sum, _ := files.SHA256(got); sum == a.SHA256 || !a.anyRelease {
		return c.addFile(a, got)
	}
	if err := c.substitute(a, got); err != nil {
		return err
	}
	if err := os.MkdirAll(others, 0o777); err != nil {
		return err
	}
	return os.Symlink(filepath.Join("..", "..", a.SHA256), filepath.Join(others, filepath.Base(got)))
}

// substitute makes a stand for the release at path.
func (c *cache) substitute(a *Archive, path string) (err error) {
	c.notes = append(c.notes, fmt.Sprintf("this system's %s stands in for %s", filepath.Base(path), a.name()))
	if a.SHA256, err = files.SHA256(path); err != nil {
		return err
	}
	return c.addFile(a, path)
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
