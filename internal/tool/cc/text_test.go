package cc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestKeepLocalUseLists(t *testing.T) {
	const kept = `@s = constant [12 x i8] c"uselistorder"
  uselistorder i32 %x, { 1, 0 }
  uselistorder { i32, { i8 } } %"a, { b", { 1, 0 }
  uselistorder label %7, { 1, 0 }
`
	const dropped = `  uselistorder ptr @"g %h", { 1, 0 }
  uselistorder ptr blockaddress(@f, %bb), { 1, 0 }
  uselistorder ptr asm sideeffect "", "~{memory}", { 1, 0 }
  uselistorder %struct.s* null, { 1, 0 }
uselistorder_bb @f, %bb, { 1, 0 }
uselistorder i32 0, { 1, 0 }
`
	if got := string(keepLocalUseLists([]byte(dropped + kept + dropped + "}"))); got != kept+"}" {
		t.Errorf("got\n%s", got)
	}
}

func TestSourceOf(t *testing.T) {
	if got := sourceOf([]byte("; ModuleID\n" + `source_filename = "\C3\A9\\\22.c"`)); got != `é\".c` {
		t.Errorf("got %q", got)
	}
}

func TestSplitWords(t *testing.T) {
	got := splitWords("\ufeff-O2\r\n'a b' \"c'\"d e\\ f à\\")
	if want := []string{"-O2", "a b", "c'd", "e f", `à\`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindCompiler(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{"clang", "cc"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for words, want := range map[string]string{
		"clang cc -o clang":           "clang",
		"ccache clang a.c":            "clang",
		"ccache mine a.c":             "mine",
		"mine clang.c -o cc":          "mine",
		"zig cc a.c":                  "zig cc",
		"nice -n 5 sccache clang a.c": "nice -n 5 clang",
		"env CC=clang-1 clang a.c":    "env CC=clang-1 clang",
		"llpass cc -j 1 clang -c a.c": "llpass cc -j 1 clang",
	} {
		if got := strings.Join(parseCommandLine(strings.Fields(words)).compiler(), " "); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestConfiguredWrapper(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	t.Setenv("CARGO_HOME", filepath.Join(root, "home"))
	write := func(path, wrapper string) {
		path = filepath.Join(root, path)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte("build.rustc-wrapper = '"+wrapper+"'"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string, args ...string) {
		t.Helper()
		if got := configuredWrapper(args); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	write("a/b/other.toml", "named")
	t.Chdir(filepath.Join(root, "a", "b"))

	// Each source wins over those above it.
	write("home/config.toml", "sccache")
	expect("sccache")
	write("a/.cargo/config.toml", "tools/wrap")
	expect(filepath.Join(root, "a", "tools", "wrap"))
	t.Setenv("CARGO_BUILD_RUSTC_WRAPPER", "variable")
	expect("variable", "run", "--", "--config", "other.toml")
	expect("named", "--config", "other.toml")
	expect("inline", "--config", "other.toml", "--config=build.rustc-wrapper='inline'")
	t.Setenv("RUSTC_WRAPPER", "")
	expect("", "--config", "other.toml")
}
