package ir_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/testing/testenv"
)

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// moduleText prints m, and checks that the result can be read again.
func moduleText(t *testing.T, m *ir.Module) string {
	t.Helper()
	text, err := m.Text()
	if err != nil {
		t.Fatal(err)
	}
	parse(t, string(text))
	return string(text)
}

func value(f *ir.Func, name string) *ir.Value {
	for v := range f.Instrs() {
		if v.Name() == name {
			return v
		}
	}
	for _, v := range f.Params() {
		if v.Name() == name {
			return v
		}
	}
	panic("no value %" + name)
}

func block(f *ir.Func, name string) *ir.Block {
	for b := range f.Blocks() {
		if b.Name() == name {
			return b
		}
	}
	panic("no block %" + name)
}

func wantSame(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("the text differs from what is wanted:\n%s", difference(want, got))
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from\n%s", part, text)
		}
	}
}

// optComplaint returns what a release of opt, or the newest for 0, has against text.
func optComplaint(t *testing.T, release int, text string) string {
	t.Helper()
	cmd := exec.Command(testenv.LLVM(t, "opt", release), "-passes=verify", "-disable-output")
	cmd.Stdin = strings.NewReader(text)
	said, err := cmd.CombinedOutput()
	if err != nil && len(said) == 0 {
		return err.Error()
	}
	return string(said)
}

func difference(want, got string) string {
	var out strings.Builder
	for _, line := range text.Diff([]byte(want), []byte(got)) {
		out.WriteString(string(line.Op) + line.Text + "\n")
	}
	return out.String()
}
