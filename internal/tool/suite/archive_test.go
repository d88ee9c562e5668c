//go:build linux

package suite

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// tarball returns a release whose main.c holds text, and its checksum.
func tarball(t *testing.T, text string) (data, sum string) {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range []string{"x-1.0/lib/main.c", "x-1.0/docs/manual"} {
		_ = w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))})
		_, _ = w.Write([]byte(text))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String(), fmt.Sprintf("%x", sha256.Sum256(b.Bytes()))
}

// unpacked fetches an archive, and returns its main.c or else the error.
func unpacked(t *testing.T, a Archive) string {
	a.Into, a.Keep = "src", []string{"lib/*.c"}
	p := &Program{Name: "x", Archives: []*Archive{&a}}
	notes, err := Fetch(t.Context(), []*Program{p})
	if err != nil {
		return err.Error()
	}
	dir := t.TempDir()
	if err := p.Unpack(t.Context(), dir); err != nil {
		return err.Error()
	}
	if all, _ := filepath.Glob(dir + "/*/*"); len(all) != 1 {
		t.Errorf("unpacked %q", all)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "src/lib/main.c"))
	return string(text) + strings.Join(notes, "")
}

func expect(t *testing.T, when, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", when, got, want)
	}
}

func TestArchivesAreCheckedAndCached(t *testing.T) {
	testenv.Tool(t, "tar")
	home := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	data, sum := tarball(t, "first")
	local := Archive{File: filepath.Join(t.TempDir(), "x.tar"), SHA256: sum}
	expect(t, "nowhere", unpacked(t, local), "put these in "+home+"/llpass/archives:\n  x.tar (sha256 "+sum)
	write(t, local.File, data+"!")
	expect(t, "damaged", unpacked(t, local), "x.tar has the wrong checksum")
	write(t, local.File, data)
	expect(t, "beside the suite", unpacked(t, local), "first")
	_ = os.Remove(local.File)
	expect(t, "cached", unpacked(t, local), "first")

	data, local.SHA256 = tarball(t, "second")
	write(t, home+"/llpass/archives/x.tar", data)
	expect(t, "put where it was asked for", unpacked(t, local), "second")

	data, sum = tarball(t, "third")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, data) }))
	remote := Archive{URL: server.URL + "/y.tar", SHA256: sum}
	expect(t, "downloaded", unpacked(t, remote), "third")
	server.Close()
	expect(t, "downloaded before", unpacked(t, remote), "third")
}

// TestDebianSources runs the real apt-get, with a folder as its only mirror.
func TestDebianSources(t *testing.T) {
	testenv.Tool(t, "apt-get")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	mirror, etc := t.TempDir(), t.TempDir()
	data, sum := tarball(t, "packaged")
	write(t, mirror+"/xx_2.orig.tar.gz", data)
	write(t, mirror+"/Packages", "")
	write(t, mirror+"/Sources", fmt.Sprintf("Package: xx\nBinary: xx\nVersion: 2-1\nChecksums-Sha256:\n %s %d xx_2.orig.tar.gz\n", sum, len(data)))
	write(t, etc+"/sources.list", "deb [trusted=yes] copy:"+mirror+" ./\n")
	write(t, etc+"/apt.conf", fmt.Sprintf(`Dir::Etc "%s"; APT::Update::Post-Invoke {"touch %[1]s/hooked";};`, etc))
	t.Setenv("APT_CONFIG", etc+"/apt.conf")

	older := Archive{File: "xx_1.orig.tar.gz", Debian: "xx", SHA256: strings.Repeat("0", 64)}
	expect(t, "another release", unpacked(t, older), "wrong checksum")
	older.anyRelease = true
	expect(t, "any release", unpacked(t, older), "packagedthis system's xx_2.orig.tar.gz stands in")
	_ = os.Remove(mirror + "/Sources")
	expect(t, "any release, cached", unpacked(t, older), "packagedthis system's xx_2.orig.tar.gz stands in")
	if _, err := os.Stat(etc + "/hooked"); err == nil {
		t.Error("the system's hook ran")
	}
}

func TestListsOfMirrors(t *testing.T) {
	for list, want := range map[string]string{
		"deb [a=b] M one main\n# deb M two main\ndeb M one-security main\n":         "deb [a=b] M one main\ndeb-src [a=b] M one main\n# deb M two main\n\n",
		"Types: deb\nSuites: one one-updates\n\nTypes: deb\nSuites: one-security\n": "Types: deb deb-src\nSuites: one one-updates",
	} {
		if got := withSources(list); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
