package loopnest_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/plugins/loopnest"
)

func pipe(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(out)
}

// TestNestsFromC gives the pass what it gets in a build: nests that LLVM has rotated, unswitched and promoted.
func TestNestsFromC(t *testing.T) {
	source, err := os.ReadFile("testdata/nests.c")
	if err != nil {
		t.Fatal(err)
	}
	raw := pipe(t, string(source), testenv.LLVM(t, "clang", 22), "-O3", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-xc", "-")
	c := passtest.Case{IR: pipe(t, raw, testenv.LLVM(t, "opt", 22), "-S", "-passes=thinlto-pre-link<O3>")}
	nests := regexp.MustCompile(`// (.*)\nNEST\((\w+)`).FindAllStringSubmatch(string(source), -1)
	for _, nest := range nests {
		// Apart; on top of each input; with rows that overlap; with nothing to do.
		for _, args := range [][4]int{{19, 17, 21, 1300}, {19, 17, 21, 25}, {18, 18, 18, 600}, {19, 17, 18, 1300}, {19, 0, 21, 1300}} {
			c.Calls = append(c.Calls, fmt.Sprintf("@run_%s(i32 %d, i32 %d, i32 %d, i32 %d)", nest[2], args[0], args[1], args[2], args[3]))
		}
	}
	outcome := passtest.Check(t, c, loopnest.Pass)
	if outcome.Compared < len(c.Calls)*9/10 {
		t.Errorf("only %d of %d calls were compared", outcome.Compared, len(c.Calls))
	}
	said, applied := map[string]string{}, map[string]bool{}
	for _, remark := range outcome.Remarks {
		said[remark.Func] += remark.Message + "\n"
		applied[remark.Func] = applied[remark.Func] || remark.Kind == pass.Applied
	}
	for _, nest := range nests {
		want, name := nest[1], nest[2]
		if !strings.Contains(said[name], want) || applied[name] != (want == "interchanged" || want == "jammed it") {
			t.Errorf("%s: want %q, got:\n%s", name, want, said[name])
		}
	}
	if n := strings.Count(outcome.IR, "call void @llvm.stackrestore"); n != 1 {
		t.Errorf("%d nests take their scratch array only while they run, and want just the one that may recurse", n)
	}
	if again := passtest.Check(t, passtest.Case{IR: outcome.IR}, loopnest.Pass); again.Changed {
		t.Errorf("a second run changed the result: %v", again.Remarks)
	}
}
