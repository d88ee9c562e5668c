package scaffold_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	_ "github.com/llpass/llpass" // sets link.Sources
	"github.com/llpass/llpass/internal/driver/link"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/scaffold"
)

func goIn(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func create(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my pass")
	if err := scaffold.Create(dir, "my-pass", scaffold.FuncPass, link.Sources); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a copy of the framework")
	}
	testenv.Tool(t, "go")
	testenv.RunManual(t, "docs/plugins.md", t.TempDir())
}

func TestModuleTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a copy of the framework")
	}
	testenv.Tool(t, "go")
	testenv.LLVM(t, "clang++", 22)
	testenv.RunManual(t, "docs/module-passes.md", t.TempDir())
}

// Listing fails on a missing package, embedded file, requirement or checksum.
func TestTheCopyIsComplete(t *testing.T) {
	listed := goIn(t, create(t), "list", "-deps", ".", "github.com/llpass/llpass/...")
	for _, want := range []string{"llpass-my-pass", "/framework/llirbridge", "/framework/host", "/plugins/da"} {
		if !strings.Contains(listed, want+"\n") {
			t.Errorf("%s is not listed", want)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "main.go")
	if err := os.WriteFile(mine, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{dir, mine} {
		if err := scaffold.Create(target, "p", scaffold.FuncPass, link.Sources); err == nil || !strings.Contains(err.Error(), target) {
			t.Errorf("creating %s: got %v", target, err)
		}
	}
	if text, _ := os.ReadFile(mine); string(text) != "mine" {
		t.Errorf("main.go now holds %q", text)
	}
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{
		"p": true, "loop-fuse2": true, "": false, "2p": false, "-p": false, "p-": false, "Pass": false, `a"b`: false, "a b": false, "..": false,
	} {
		if err := scaffold.CheckName(name); (err == nil) != valid {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestLlirStaysOutOfTheBinary(t *testing.T) {
	if deps := goIn(t, testenv.Root(t), "list", "-deps", "./cmd/llpass"); strings.Contains(deps, "github.com/llir/") {
		t.Error("llpass imports llir, which would slow each start")
	}
}

// BenchmarkEditToResult times "go test" after an edit to a new pass, beside the
// same for a Go package that imports nothing, which is the least that Go allows.
func BenchmarkEditToResult(b *testing.B) {
	plugin, bare := create(b), b.TempDir()
	for name, text := range map[string]string{
		"go.mod":       "module bare\n",
		"main.go":      "package main\n\nvar Text = \"became a shift\"\n\nfunc main() {}\n",
		"main_test.go": "package main\n\nimport \"testing\"\n\nfunc TestText(t *testing.T) { t.Log(Text) }\n",
	} {
		if err := os.WriteFile(filepath.Join(bare, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	editAndTest := func(dir string) time.Duration {
		file := filepath.Join(dir, "main.go")
		text, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(file, bytes.Replace(text, []byte("a shift"), fmt.Appendf(nil, "a shift %d", time.Now().UnixNano()), 1), 0o666)
		}
		if err != nil {
			b.Fatal(err)
		}
		start := time.Now()
		goIn(b, dir, "test")
		return time.Since(start)
	}
	editAndTest(plugin)
	editAndTest(bare)
	var ours, least time.Duration
	for b.Loop() {
		ours += editAndTest(plugin)
		b.StopTimer()
		least += editAndTest(bare)
		b.StartTimer()
	}
	b.ReportMetric(float64(ours)/float64(least), "x-bare-package")
}

func TestAFailureLeavesNothing(t *testing.T) {
	sources := fstest.MapFS{
		"LICENSE": {}, "go.sum": {}, "go.mod": {Data: []byte("module m\ngo 1.26\n")},
		"framework/ir/" + strings.Repeat("long", 100) + ".go": {Data: []byte("package ir")}, // no file system takes that name
	}
	parent := t.TempDir()
	for _, dir := range []string{parent, filepath.Join(parent, "a", "b")} {
		err := scaffold.Create(dir, "mine", scaffold.FuncPass, sources)
		if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
			t.Errorf("%s: the error is %v, and %v is left", dir, err, left)
		}
	}
}
