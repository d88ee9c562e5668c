package pipeline

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestRecipeOfEachFile(t *testing.T) {
	config, err := Load("testdata/recipe.toml")
	if err != nil {
		t.Fatal(err)
	}
	tuned := config.Pipelines["tuned"]
	if want, _ := filepath.Abs("testdata/tuned.profdata"); tuned.Recipe.Profile != want {
		t.Errorf("the profile is %s", tuned.Recipe.Profile)
	}
	const common = "[-O3] map[main:[cold optsize]] irce;"
	for source, want := range map[string]string{
		"/p/main.c":       common,
		"/p/flex.c":       common,
		"/p/src/sub/a.c":  common,
		"/p/src/a.c":      "[-O3 -mllvm -disable-lsr] map[main:[cold optsize]] irce;",
		"/p/parser/lex.c": "[-O3 -mllvm -disable-lsr] map[main:[cold optsize] next:[noinline]] irce,dfa-jump-threading;dce",
	} {
		p := tuned.ForFile(source)
		_, middle, after := p.Stages()
		if got := fmt.Sprintf("%v %v %s;%s", p.Recipe.Flags, p.Recipe.Functions, Format(middle), Format(after)); got != want {
			t.Errorf("%s gets %s, want %s", source, got, want)
		}
	}
	if again, err := Decode("again", config.Encode()); err != nil || !reflect.DeepEqual(again, config) {
		t.Errorf("%v\n%s", err, config.Encode())
	}
}

func TestBadRecipes(t *testing.T) {
	for line, want := range map[string]string{
		"lto = true":                    "p.lto: want a string",
		"lto = 'fat'":                   `want "full" or "thin"`,
		"flags = '-O3'":                 "p.flags: want a list",
		"flags = ['O3']":                `"O3" is no flag`,
		"functions.f = ['noinlin']":     `did you mean "noinline"`,
		"functions.'a::f' = ['cold']":   "mangled name",
		"files = [{ flags = ['-O1'] }]": "p.files[0]: want the files",
		"files = [{ match = ['[a'] }]":  "syntax error in pattern",
		"files = [{ match = ['a.c'], middle = ['pipeline<absent>'] }]": `unknown pipeline "absent"`,
	} {
		config, err := Decode("bad.toml", []byte("[pipelines.p]\nsteps = []\n"+line))
		if err == nil {
			err = config.Check()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
