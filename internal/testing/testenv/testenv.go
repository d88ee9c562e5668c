// Package testenv gives tests the programs that they need.
//
// A test whose tool is missing skips with a message, or fails when
// LLPASS_REQUIRE_TOOLS=1, as in CI.
package testenv

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/llpass/llpass/internal/sys/llvmtool"
)

// Missing skips the test because something is not installed, or fails it when
// LLPASS_REQUIRE_TOOLS=1.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("LLPASS_REQUIRE_TOOLS") == "1" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	found, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not on PATH", name)
	}
	return found
}

// LLVM returns the path of an LLVM tool, such as opt or clang, of the given
// major version, or of the newest when major is 0.
func LLVM(t testing.TB, tool string, major int) string {
	t.Helper()
	found, err := llvmtool.Find(tool, major)
	if err != nil {
		Missing(t, "%v", err)
	}
	return found
}

// startDir is where the test began, before any t.Chdir.
var startDir, _ = os.Getwd()

// Root returns the folder that holds the project's go.mod.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "llpass")); err == nil {
			return dir
		}
	}
	t.Fatalf("%s is not inside the llpass sources", startDir)
	return ""
}

// Llpass returns the path of the llpass binary, built from these sources.
func Llpass(t testing.TB) string {
	t.Helper()
	return Build(t, "./cmd/llpass")
}

var builds sync.Map // package to func() (string, error)

// Build returns the path of the binary of a main package, given relative to
// Root, such as "./examples/udivshift". It builds once for each test process.
// The binary stays in the user's cache folder, so that go build need not link
// it again while its sources are the same.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	root := Root(t)
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) { return build(root, pkg) }))
	binary, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func build(root, pkg string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	key := sha256.Sum256([]byte(root + "\x00" + pkg))
	dir := filepath.Join(cache, "llpass-test", fmt.Sprintf("%x", key[:8]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	name := path.Base(pkg)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	// Other test processes may be running the binary, so build under a private
	// name, starting from a link to it, and rename.
	binary := filepath.Join(dir, name)
	private := filepath.Join(dir, fmt.Sprintf("%d-%s", os.Getpid(), name))
	_ = os.Link(binary, private)
	defer os.Remove(private)
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", private, pkg)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", pkg, err, out)
	}
	dependOnSources(root)
	return binary, os.Rename(private, binary)
}

// dependOnSources looks at every source folder, which tells go test that a
// cached result is stale once the built program has changed.
func dependOnSources(root string) {
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, _ error) error {
		if file != root && entry != nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
}
