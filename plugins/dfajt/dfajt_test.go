package dfajt_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/dfajt"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

var machines = flag.Int("machines", 300, "how many state machines to generate")

func TestFiles(t *testing.T) { passtest.Run(t, dfajt.Pass, "testdata") }

func TestGeneratedMachines(t *testing.T) {
	// Tight limits make the pass thread some states and leave others.
	options := []string{"", "", "", "cost-threshold=12", "max-growth=15", "cost-threshold=1000 max-growth=5000"}
	calls := []string{"@f(i32 1, i32 0)", "@f(i32 -1, i32 1)", "@f(i32 77, i32 40)", "@f(i32 -2147483648, i32 40)", "@f(i32 987654321, i32 60)"}
	fired := 0
	for seed := range *machines {
		c := passtest.Case{IR: generate(uint64(seed)), Calls: calls, Options: options[seed%len(options)]}
		passes := []*pass.Pass{mem2reg.Pass, dfajt.Pass}
		if seed%5 == 0 { // shapes from the middle of a pipeline
			passes = []*pass.Pass{mem2reg.Pass, simplifycfg.Pass, dfajt.Pass}
		}
		if outcome := passtest.Check(t, c, passes...); outcome.Changed {
			fired++
			if outcome.Compared != len(calls) {
				t.Fatalf("seed %d: only %d of the %d calls could be compared", seed, outcome.Compared, len(calls))
			}
		}
	}
	t.Logf("threaded %d of %d machines", fired, *machines)
	if fired < *machines*3/4 {
		t.Error("that is too few to prove much")
	}
}

// ring returns a machine whose states follow each other, and share a tail of so many stores.
func ring(states, tail int) string {
	var cases, arms, inputs []string
	for k := range states {
		cases = append(cases, fmt.Sprintf("i32 %d, label %%s%d", k, k))
		arms = append(arms, fmt.Sprintf("s%d:\nstore i32 %d, ptr @last\nbr label %%tail", k, k))
		inputs = append(inputs, fmt.Sprintf("[%d, %%s%d]", (k+1)%states, k))
	}
	return fmt.Sprintf(`@last = global i32 0
@step = global i32 0
define void @f(i32 %%n) {
entry:
  br label %%loop
loop:
  %%s = phi i32 [0, %%entry], [%%next, %%tail]
  %%i = phi i32 [0, %%entry], [%%i.next, %%tail]
  switch i32 %%s, label %%done [%s]
%s
tail:
  %%next = phi i32 %s
  %s%%i.next = add i32 %%i, 1
  %%more = icmp ult i32 %%i.next, %%n
  br i1 %%more, label %%loop, label %%done
done:
  ret void
}`, strings.Join(cases, " "), strings.Join(arms, "\n"), strings.Join(inputs, ", "), strings.Repeat("store i32 %i, ptr @step\n", tail))
}

func TestHundredsOfStatesShareATail(t *testing.T) {
	outcome := passtest.Check(t, passtest.Case{IR: ring(500, 1), Calls: []string{"@f(i32 1234)"}}, dfajt.Pass)
	if outcome.Compared != 1 || strings.Contains(outcome.IR, "switch") {
		t.Errorf("the switch is still there: %v", outcome.Remarks)
	}
}

func TestGrowthStaysInTheBudget(t *testing.T) {
	text := ring(300, 20)
	before := countInstrs(t, text)
	for _, percent := range []int{10, 100, 300} {
		c := passtest.Case{IR: text, Calls: []string{"@f(i32 700)"}, Options: fmt.Sprint("max-growth=", percent*3)}
		outcome := passtest.Check(t, c, dfajt.Pass)
		grown, budget := countInstrs(t, outcome.IR)-before, before*percent*3/100
		// With little room, too few of the states fit for threading to be worth it.
		if grown > budget || outcome.Changed != (percent > 10) || outcome.Changed && grown < budget*3/4 {
			t.Errorf("%s: grew by %d instructions, with room for %d: %v", c.Options, grown, budget, outcome.Remarks)
		}
	}
}

// countInstrs leaves out phis, as the budget does.
func countInstrs(t *testing.T, text string) int {
	t.Helper()
	m, err := ir.Parse("ring.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	n := 0
	for v := range m.Func("f").Instrs() {
		if v.Op() != ir.Phi {
			n++
		}
	}
	return n
}
