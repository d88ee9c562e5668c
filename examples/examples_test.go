// Package examples_test runs the example plugins as their users do.
package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestReadme(t *testing.T) {
	testenv.Tool(t, "go")
	t.Cleanup(func() {
		_ = os.Remove("udivshift/llpass-udivshift") // missing if the build failed
		_ = os.Remove("llir/llpass-uremmask")
	})
	testenv.RunManual(t, "examples/README.md", ".")
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func TestOneBinaryServesEveryRelease(t *testing.T) {
	shift, mask := testenv.Build(t, "./examples/udivshift"), testenv.Build(t, "./examples/llir")
	for _, release := range []int{14, 16, 19, 22} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			clang, opt := testenv.LLVM(t, "clang", release), testenv.LLVM(t, "opt", release)
			dir := t.TempDir()
			before, after, program := filepath.Join(dir, "before.ll"), filepath.Join(dir, "after.ll"), filepath.Join(dir, "bits")
			output(t, clang, "-g", "-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", before, "testdata/bits.c")
			output(t, testenv.Llpass(t), "opt", "-load-pass-plugin="+shift, "-load-pass-plugin="+mask, "-passes=udivshift,uremmask", "-o", after, before)
			if said := output(t, opt, "-passes=verify", "-disable-output", after); said != "" {
				t.Errorf("opt says:\n%s", said)
			}
			for file, want := range map[string]bool{before: true, after: false} {
				text, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				for _, op := range []string{"= udiv ", "= urem "} {
					if strings.Contains(string(text), op) != want {
						t.Errorf("%s: has %q is not %t", filepath.Base(file), op, want)
					}
				}
			}
			output(t, clang, "-w", "-o", program, after)
			if got := output(t, program); got != "34 bits\n" {
				t.Errorf("the program prints %q", got)
			}
		})
	}
}
