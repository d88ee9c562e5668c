package simplifycfg_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

var (
	seeds     = flag.Uint64("seeds", 1200, "how many random functions to try")
	firstSeed = flag.Uint64("first-seed", 0, "the first of them")
)

const allOptions = "switch-range-to-icmp switch-to-lookup forward-switch-cond hoist-common-insts sink-common-insts"

// optionsFor gives each seed one of the usual sets of options.
func optionsFor(seed uint64) string {
	return []string{"", allOptions, allOptions + " no-keep-loops bonus-inst-threshold=3 merge-cond-stores-aggressively"}[seed%3]
}

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func textOf(t testing.TB, m *ir.Module) string {
	t.Helper()
	text, err := m.Text()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// configure gives p options that are spelled as in a file test.
func configure(t testing.TB, p *pass.Pass, options string) *pass.Step {
	t.Helper()
	settings := map[string]string{}
	for word := range strings.FieldsSeq(options) {
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			var off bool
			name, off = strings.CutPrefix(name, "no-")
			value = fmt.Sprint(!off)
		}
		settings[name] = value
	}
	step, err := p.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	return step
}

// apply runs p on m, and returns its counters.
func apply(t testing.TB, m *ir.Module, p *pass.Pass, options string) map[string]int64 {
	t.Helper()
	result, err := configure(t, p, options).RunModule(m, pass.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return countsOf(result)
}

func countsOf(result pass.Result) map[string]int64 {
	counts := map[string]int64{}
	for _, c := range result.Counters {
		counts[c.Name] = c.N
	}
	return counts
}

func TestRandomFunctionsKeepTheirBehaviour(t *testing.T) {
	var calls []string
	for i, a := range []string{"0", "1", "2", "3", "4", "5", "-1", "127", "-128", "poison"} {
		for k, b := range []string{"0", "1", "127", "poison"} {
			calls = append(calls, fmt.Sprintf("@f(i8 %s, i8 %s, i1 %s)", a, b, []string{"true", "false", "true", "false", "poison"}[(i+k)%5]))
		}
	}
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		c := passtest.Case{IR: fmt.Sprintf("; seed %d\n%s", seed, generate(seed, false)), Calls: calls, Options: optionsFor(seed), MaxSteps: 600}
		compared += passtest.Check(t, c, mem2reg.Pass, simplifycfg.Pass).Compared
	}
	if least := int(*seeds) * len(calls) / 4; compared < least {
		t.Errorf("only %d calls were defined, want %d", compared, least)
	}
}

// The result is final, and the same whether or not the function was printed and read on the way.
func TestRandomFunctionsSettle(t *testing.T) {
	fired := map[string]int64{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		fused := parse(t, generate(seed, false))
		apply(t, fused, mem2reg.Pass, "")
		input := textOf(t, fused)
		isolated := parse(t, input)
		for name, n := range apply(t, fused, simplifycfg.Pass, optionsFor(seed)) {
			fired[name] += n
		}
		if fired["gave-up"] > 0 {
			t.Fatalf("seed %d: rewrites undo each other in\n%s", seed, input)
		}
		apply(t, isolated, simplifycfg.Pass, optionsFor(seed))
		once := textOf(t, fused)
		if other := textOf(t, isolated); once != other {
			t.Fatalf("seed %d: in memory the result is\n%s\nbut from text\n%s", seed, once, other)
		}
		if again := apply(t, fused, simplifycfg.Pass, optionsFor(seed)); len(again) > 0 {
			t.Fatalf("seed %d: a second run does %v to\n%s", seed, again, once)
		}
	}
	t.Log(fired)
	for name := range strings.FieldsSeq(`bypassed-block chain-to-switch common-dest dominated-branch dominated-case
		edge-to-unreachable flattened-diamond hoisted hoisted-terminator identical-block merged-branch merged-test
		repeated-test speculated-triangle sunk threaded-test undefined-edge`) {
		if fired[name] == 0 {
			t.Errorf("no random function needs %s", name)
		}
	}
}

func TestDebugInfoChangesNoCode(t *testing.T) {
	debugOnly := regexp.MustCompile(`(?m)^ *#dbg_.*\n|,? !(dbg|llvm.loop) !\d+|^!.*\n|^\n`)
	nodeNumber := regexp.MustCompile(`!\d+`)
	for seed := *firstSeed; seed < *firstSeed+*seeds/3; seed++ {
		var code [2]string
		for i := range code {
			m := parse(t, generate(seed, i == 1))
			apply(t, m, mem2reg.Pass, "")
			apply(t, m, simplifycfg.Pass, optionsFor(seed))
			code[i] = nodeNumber.ReplaceAllString(debugOnly.ReplaceAllString(textOf(t, m), ""), "!")
		}
		if code[0] != code[1] {
			t.Fatalf("seed %d: without -g\n%s\nwith -g\n%s", seed, code[0], code[1])
		}
	}
}
