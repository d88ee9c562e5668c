package simplifycfg_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

func TestFiles(t *testing.T) { passtest.Run(t, simplifycfg.Pass, "testdata") }

func TestFilesOfLLVM14(t *testing.T) { passtest.Run(t, simplifycfg.Pass, "testdata/llvm14") }

func readFiles(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(text)
	}
	return files
}

// A comment "fires: COUNTER" or "declines: COUNTER" says whether that rewrite applies to the next function.
func TestRewritesFireOrDecline(t *testing.T) {
	claims := regexp.MustCompile(`(?m)^; (fires|declines): (\S+)\n(?:;.*\n)*define [^@]*@(\w+)`)
	optionsLine := regexp.MustCompile(`(?m)^; options: (.*)`)
	fires, declines := map[string]bool{}, map[string]bool{}
	for path, text := range readFiles(t, "testdata/*.ll") {
		options := ""
		if match := optionsLine.FindStringSubmatch(text); match != nil {
			options = match[1]
		}
		m, step := parse(t, text), configure(t, simplifycfg.Pass, options)
		matches := claims.FindAllStringSubmatch(text, -1)
		if n := strings.Count(text, "; fires:") + strings.Count(text, "; declines:"); n != len(matches) {
			t.Errorf("%s: only %d of %d claims stand just before a function", path, len(matches), n)
		}
		for _, match := range matches {
			want, counter, name := match[1] == "fires", match[2], match[3]
			result, err := step.RunFunc(m.Func(name), pass.Request{})
			if err != nil {
				t.Fatal(err)
			}
			if counts := countsOf(result); counts[counter] > 0 != want {
				t.Errorf("%s: @%s %s %s, but the rewrites were %v", path, name, match[1], counter, counts)
			}
			fires[counter], declines[counter] = fires[counter] || want, declines[counter] || !want
		}
	}
	for counter := range declines {
		if !fires[counter] {
			t.Errorf("%s never fires: is it misspelled?", counter)
		}
	}
}

// LLVM's verifier knows more rules than ours, above all on exception pads and debug information.
func TestLLVMAcceptsResults(t *testing.T) {
	files := readFiles(t, "testdata/*.ll.golden")
	for seed := range uint64(20) {
		m := parse(t, generate(seed, true))
		apply(t, m, mem2reg.Pass, "")
		apply(t, m, simplifycfg.Pass, optionsFor(seed))
		files[fmt.Sprint("seed ", seed)] = textOf(t, m)
	}
	opt := testenv.LLVM(t, "opt", 22)
	for name, text := range files {
		cmd := exec.Command(opt, "-passes=verify", "-disable-output")
		cmd.Stdin = strings.NewReader(text)
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
