package tune_test

import (
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/tune"
)

// testdata/v1-build is what a run on testdata/pair wrote. Later versions must go on using it.

func TestReadsStateOfABuild(t *testing.T) {
	history, err := tune.ReadHistory("testdata/v1-build/tuned.state")
	if err != nil {
		t.Fatal(err)
	}
	start := history.Trials[0].Results[0]
	if start.Cycles != 709316 || start.Files["sum.c"] != (tune.Cost{Instructions: 80007, Size: 53, Cycles: 80217}) || start.Hottest[0] != "walk" {
		t.Errorf("the start is %+v", start)
	}
	gain := tune.Gain{Choice: "quick-sum", Where: "sum.c", Ratio: 0.9009888736246736}
	if history.Trials[1].Choices != "profile" || len(history.Pruned) != 1 || !reflect.DeepEqual(history.Gains[1], gain) {
		t.Errorf("got %+v", history)
	}
}

func TestBuildsWithAStoredWinnerAndItsProfile(t *testing.T) {
	clang := testenv.LLVM(t, "clang", 22) // the profile's format is LLVM's own
	cmd := exec.CommandContext(t.Context(), testenv.Llpass(t), "cc", "-config=../v1-build/tuned.toml",
		clang, "-O1", "-Werror", "-S", "-emit-llvm", "-grecord-command-line", "-g", "sum.c", "-o", "-")
	cmd.Dir = "testdata/pair"
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "function_entry_count") || !strings.Contains(string(out), "QUICK_SUM") {
		t.Errorf("got %v, and want the profile's counts and the file's flag in\n%s", err, out)
	}
}
