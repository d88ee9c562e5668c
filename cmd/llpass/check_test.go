package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestRunStatus(t *testing.T) {
	f := newOptFolder(t)
	f.write("argc.ll", "define i32 @main(i32 %n) {\n  %r = udiv i32 %n, 1\n  ret i32 %r\n}")
	f.expect("run argc.ll -count -- a -b", 3, "instructions: 2\n")
	f.write("abort.ll", "declare void @abort()\ndefine i32 @main() {\n  call void @abort()\n  unreachable\n}")
	f.expect("run abort.ll", statusAborted, "abort.ll:3: aborted")
	f.write("loop.ll", "define i32 @main() {\n  br label %a\na:\n  br label %a\n}")
	f.expect("run -max-steps=50 loop.ll", 1, "more than 50 steps", "-max-steps")
	f.write("bad.ll", "define i32 @main() {\n  ret i32 %x\n}")
	f.expect("run bad.ll", 1, "bad.ll:2:11", "^")
	f.expect("run -", 1, "defines no function @main")
	f.expect("run", 2, "one file")
	f.expect("run -rigor=lax in.ll", 2, "want strict")
	f.expect("check -passes=dce bad.ll in.ll", 1, "bad.ll:2:11")
	f.expect("check -passes=dce", 2, "needs a file")
	f.expect("reduce -passes=dce in.ll", 1, "nothing to reduce")
}

// withWrongPasses puts the plugin of wrong passes on PATH as llpass-add-nsw, and returns its path.
func withWrongPasses(t *testing.T) string {
	binary, err := os.ReadFile(testenv.Build(t, "./internal/tool/check/testdata/wrongpasses"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "llpass-add-nsw")
	if err := os.WriteFile(path, binary, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(path)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return path
}

func TestInterpreterManual(t *testing.T) {
	testenv.RunManual(t, "docs/interpreter.md", t.TempDir())
}

func TestCheckingManual(t *testing.T) {
	testenv.LLVM(t, "llvm-reduce", 0)
	withWrongPasses(t)
	testenv.RunManual(t, "docs/checking.md", t.TempDir())
}

func TestReduceCrashReproducer(t *testing.T) {
	testenv.LLVM(t, "llvm-reduce", 0)
	f, plugin := newOptFolder(t), withWrongPasses(t)
	f.write("in.ll", divisionIR+"define i32 @f(i32 %x) {\n  %y = mul i32 %x, %x\n  %r = srem i32 %y, 3\n  ret i32 %r\n}")
	opt := exec.Command(f.binary, "opt", "-load-pass-plugin", plugin, "-passes=add-nsw,crash-on-srem", "-reproducer-dir=.", "in.ll")
	opt.Dir = f.dir
	said, _ := opt.CombinedOutput()
	saved, _ := filepath.Glob(filepath.Join(f.dir, "llpass-reproducer-*"))
	if len(saved) != 1 {
		t.Fatalf("no reproducer was saved:\n%s", said)
	}
	f.expect("reduce "+filepath.Base(saved[0]), 0, "reducing: plugin", "pass crash-on-srem, function @f")
	if small := f.read("reduced.ll"); !strings.Contains(small, "srem") || strings.Contains(small, "mul") || strings.Contains(small, "udiv") {
		t.Errorf("got\n%s", small)
	}
}
