package tune_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/suite"
	"github.com/llpass/llpass/internal/tool/tune"
)

func TestEachFileGetsItsOwnChoices(t *testing.T) {
	testenv.LLVM(t, "clang", 0)
	testenv.Tool(t, "valgrind")
	o := options(t, "")
	var err error
	if o.Programs, err = suite.Load([]string{"testdata/pair/suite.toml"}, nil); err != nil {
		t.Fatal(err)
	}
	if o.Space, err = tune.LoadSpace("testdata/v1-space.toml"); err != nil {
		t.Fatal(err)
	}
	var log []string
	o.Log = func(line string) { log = append(log, line) }
	o.Measure.Llpass = testenv.Llpass(t)
	o.Try = passes("quick-sum", "quick-product", "guess", "wrong", "unheard-of")
	result, err := tune.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	got := string(result.TOML("tuned")) + strings.Join(log, "\n")
	for _, want := range []string{
		`{ match = ["sum.c"], flags = ["-DQUICK_SUM"] }`, "%  quick-sum in sum.c\n",
		`{ match = ["product.c"], flags = ["-DQUICK_PRODUCT"] }`,
		"leaving out the choice unheard-of", "pair: prints something else",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
	if strings.Contains(got, "GUESS") {
		t.Errorf("a choice that costs cycles was kept:\n%s", got)
	}
}

func TestBadSpaces(t *testing.T) {
	for text, want := range map[string]string{
		"version = 2":                                                "reads version 1, not 2",
		"leave-out = ['ltoo']":                                       `did you mean "lto"`,
		"choices = [{ flags = ['-O1'] }]":                            "choices[0]: want a name",
		"choices = [{ name = 'a' }, { name = 'a' }]":                 `two choices are named "a"`,
		"choices = [{ name = 'a', scope = 'loop' }]":                 "want the scope",
		"choices = [{ name = 'a', lto = 'thin' }]":                   `need scope = "build"`,
		"choices = [{ name = 'a', attribute = 'cold' }]":             "takes an attribute",
		"choices = [{ name = 'a', objectives = ['inst'] }]":          `did you mean "insts"`,
		"choices = [{ name = 'a', middle = ['dce<'] }]":              "choices[0].middle",
		"choices = [{ name = 'a', scope = 'build', with = ['O4'] }]": `unknown choice "O4"`,
	} {
		path := filepath.Join(t.TempDir(), "space.toml")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := tune.LoadSpace(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
