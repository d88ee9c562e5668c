package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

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
