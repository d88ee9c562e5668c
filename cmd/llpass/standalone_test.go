package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// The bundled passes may share a process, have one each, or be plugins of their own.
func TestEveryHomeOfAPassGivesTheSameBytes(t *testing.T) {
	binary := testenv.Llpass(t)
	opt := func(input string, flags ...string) (module, said string) {
		var stdout, stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), binary, append([]string{"opt", input}, flags...)...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return stdout.String(), stderr.String()
	}
	standalone := []string{"-bundled=false"}
	for _, name := range []string{"simplifycfg", "flatten", "irce", "dfajt", "da"} {
		standalone = append(standalone, "-load-pass-plugin="+testenv.Build(t, "./plugins/"+name+"/llpass-"+name))
	}
	five := []string{"-passes=simplifycfg,print<da>,loop-flatten,irce,dfa-jump-threading,simplifycfg<switch-to-lookup>", "-pass-remarks=."}
	programs, _ := filepath.Glob("../../bench/programs/*.ll")
	allSaid := ""
	for _, program := range programs {
		promoted := filepath.Join(t.TempDir(), "promoted.ll")
		opt(program, "-passes=mem2reg,instsimplify", "-o", promoted)
		want, wantSaid := opt(promoted, five...)
		allSaid += wantSaid
		for _, home := range [][]string{{"-isolate", "-j=3"}, standalone} {
			if got, said := opt(promoted, slices.Concat(five, home)...); got != want || said != wantSaid {
				t.Errorf("%s comes out otherwise with %s", program, home[0])
			}
		}
		fused, _ := opt(program, "-pipeline=speed")
		if isolated, _ := opt(program, "-pipeline=speed", "-isolate"); isolated != fused {
			t.Errorf("%s comes out of the speed pipeline otherwise with -isolate", program)
		}
	}
	for _, sign := range []string{"[loop-flatten in", "[irce in", "[dfa-jump-threading in", "da analyze"} {
		if !strings.Contains(allSaid, sign) {
			t.Errorf("no program made a pass say %q", sign)
		}
	}
}
