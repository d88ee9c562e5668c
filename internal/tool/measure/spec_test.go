package measure

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseSpec(t *testing.T) {
	got := must(ParseSpec(" -O3  -D X -mllvm -x=1 profile pipeline=speed name=best"))(t)
	want := Spec{Variant: Variant{Flags: []string{"-O3", "-D", "X", "-mllvm", "-x=1"}}, Pipeline: "speed", Trains: true, Label: "best"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for text, want := range map[string]string{
		"":                  "a build needs",
		"no-such-clang -O2": `compiler "no-such-clang" is missing`,
		"-O2 speed":         `"speed" is not a flag`,
		"pipeline=":         "needs a value",
		"profile profile=x": "both gathers",
	} {
		if _, err := ParseSpec(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEachCompilerGetsItsOwnFlags(t *testing.T) {
	v := Variant{Flags: []string{"-O3", "-flto=thin", "-fno-unroll-loops", "-Ctarget-cpu=x"}}
	if got := v.cFlags("gcc"); !slices.Equal(got, v.Flags[:3]) {
		t.Errorf("C: %q", got)
	}
	if got := v.rustFlags(); !slices.Equal(got, []string{"-Copt-level=3", "-Clto=thin", "-Cembed-bitcode=yes", "-Ctarget-cpu=x"}) {
		t.Errorf("Rust: %q", got)
	}
}
