package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// An apt downloads source packages from the mirrors that this system uses. Its
// lists are in a scratch folder, so it needs no root and changes nothing.
type apt struct {
	dir     string
	remove  func()
	options []string
	ready   bool
	// failure is what went wrong. A system without apt has none.
	failure error
}

// aptConfig drops the system's hooks, which write to the system's folders, and the indexes that
// are of no use here. It undoes what container images do to save space, which makes each command slow.
const aptConfig = `#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::CNF;
#clear Acquire::IndexTargets::deb::Contents-deb;
Acquire::Languages "none";
Acquire::GzipIndexes "false";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "srcpkgcache.bin";
APT::Sandbox::User "root";
`

func (a *apt) close() {
	if a.remove != nil {
		a.remove()
	}
}

// fetch returns the path of this system's release of an archive, or "".
func (a *apt) fetch(ctx context.Context, archive *Archive) string {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return ""
	}
	if !a.ready && a.failure == nil {
		a.failure = a.update(ctx)
		a.ready = a.failure == nil
	}
	if !a.ready {
		return ""
	}
	path, err := a.download(ctx, archive)
	a.failure = errors.Join(a.failure, err)
	return path
}

func (a *apt) download(ctx context.Context, archive *Archive) (string, error) {
	name := archive.Debian
	command, ending := []string{"source", "--download-only", "--only-source", name}, `\.orig\.tar\.\w+$` // without Debian's patches
	if archive.isCrate {
		command, ending = []string{"download", name}, `\.deb$`
	}
	if err := a.get(ctx, command...); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(a.dir)
	if err != nil {
		return "", err
	}
	original := regexp.MustCompile(`^` + regexp.QuoteMeta(name) + `_.*` + ending)
	for _, entry := range entries {
		if original.MatchString(entry.Name()) {
			return filepath.Join(a.dir, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("the source package %s has no original archive", name)
}

func (a *apt) update(ctx context.Context) (err error) {
	if a.dir, a.remove, err = proc.Scratch(); err != nil {
		return err
	}
	at := func(name string) string { return filepath.Join(a.dir, name) }
	err = errors.Join(
		os.Mkdir(at("parts"), 0o700),
		os.MkdirAll(at("lists/partial"), 0o700),
		os.MkdirAll(at("cache/archives/partial"), 0o700),
		os.WriteFile(at("apt.conf"), []byte(aptConfig), 0o600))
	if err != nil {
		return err
	}
	if err := writeSourceLists(ctx, at("parts")); err != nil {
		return err
	}
	a.options = []string{
		"-qq", "-c", at("apt.conf"), "-o", "Dir::Etc::SourceList=" + os.DevNull, "-o", "Dir::Etc::SourceParts=" + at("parts"),
		"-o", "Dir::State::Lists=" + at("lists"), "-o", "Dir::Cache=" + at("cache"),
	}
	// One mirror that has no sources is no reason to do without the others.
	err = a.get(ctx, "update")
	if lists, _ := os.ReadDir(at("lists")); len(lists) > 2 { // more than partial and lock
		return nil
	}
	return err
}

func (a *apt) get(ctx context.Context, args ...string) error {
	cmd := proc.Command(ctx, "apt-get", append(a.options, args...)...)
	cmd.Dir = a.dir
	cmd.Env = append(os.Environ(), "TMPDIR="+a.dir)
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("apt-get %s failed (%w): %.1000s", strings.Join(args, " "), err, bytes.TrimSpace(said))
	}
	return nil
}

// writeSourceLists copies the distribution's own lists of mirrors to dir, asking for sources too.
func writeSourceLists(ctx context.Context, dir string) error {
	said, err := proc.Command(ctx, "sh", "-c",
		`eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"; printf '%s\n%s' "$list" "$parts"`).Output()
	if err != nil {
		return fmt.Errorf("apt-config failed: %w", err)
	}
	list, parts, _ := strings.Cut(string(said), "\n")
	for name, path := range map[string]string{
		"main.list":      list,
		"debian.sources": filepath.Join(parts, "debian.sources"),
		"ubuntu.sources": filepath.Join(parts, "ubuntu.sources"),
	} {
		text, err := files.Read(path, maxSuite)
		if err != nil {
			continue // each system has only some
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(withSources(string(text))), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// withSources rewrites a list of mirrors, in either of apt's formats, so that it asks
// for sources too. It drops the security suite, which holds only Debian's own patches.
func withSources(list string) string {
	security := regexp.MustCompile(`(?mi)^Suites:[ \t]*\S+-security\s*$`)
	stanzas := slices.DeleteFunc(strings.Split(list, "\n\n"), security.MatchString)
	list = strings.Join(stanzas, "\n\n")
	list = regexp.MustCompile(`(?mi)^Types:.*`).ReplaceAllString(list, "Types: deb deb-src")
	list = regexp.MustCompile(`(?m)^[ \t]*deb.*-security[ \t].*`).ReplaceAllString(list, "")
	return regexp.MustCompile(`(?m)^[ \t]*deb([ \t].*)`).ReplaceAllString(list, "deb$1\ndeb-src$1")
}
