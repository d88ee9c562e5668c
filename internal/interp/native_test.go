package interp

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestProgramsBehaveAsNativeOnes(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs print what glibc and x86-64 give")
	}
	const input = "1 -2\n3 and a line that is longer than the buffer\nlast"
	for _, file := range []string{"libc.c", "language.c", "exceptions.cpp"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			clang := testenv.LLVM(t, "clang", 0)
			compile := func(args ...string) []byte {
				out, err := exec.Command(clang, append([]string{"-w", filepath.Join("testdata", file)}, args...)...).Output()
				if err != nil {
					t.Fatalf("clang %v: %v", args, err)
				}
				return out
			}
			binary := filepath.Join(t.TempDir(), "native")
			compile("-lm", "-lstdc++", "-o", binary)
			native := exec.Command(binary, "first")
			native.Stdin = strings.NewReader(input)
			want, _ := native.Output()
			for _, level := range []string{"-O0", "-O2"} {
				var got bytes.Buffer
				program := load(t, string(compile(level, "-S", "-emit-llvm", "-o", "-")))
				result, err := program.Main([]string{"name", "first"}, Options{Stdin: strings.NewReader(input), Stdout: &got, Rigor: Strict})
				if err != nil || result.Exit != native.ProcessState.ExitCode() {
					t.Errorf("%s: exit %d, error %v; want exit %d", level, result.Exit, err, native.ProcessState.ExitCode())
				}
				gotLines, wantLines := strings.Split(got.String()+"\nend", "\n"), strings.Split(string(want)+"\nend", "\n")
				for i := range min(len(gotLines), len(wantLines)) {
					if gotLines[i] != wantLines[i] {
						t.Errorf("%s: line %d is %q, want %q", level, i+1, gotLines[i], wantLines[i])
					}
				}
			}
		})
	}
}
