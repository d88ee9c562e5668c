package passtest

import (
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/interp/refine"
)

// A Case is a module, and the calls that a pass must not change the behaviour of.
type Case struct {
	// IR is the text of the module.
	IR string

	// Calls are spelled as in a run line, without the result: "@f(i32 -1, ptr @table)", or "auto".
	Calls []string

	// Options are for the last pass, and spelled as in an options line.
	Options string

	// MaxSteps bounds the instructions of each call before the passes. Zero means 100,000.
	MaxSteps int64

	// Prove also puts each function that changed to the prover, as for a file. That takes
	// far longer than some calls, so use it for few cases.
	Prove bool
}

// An Outcome says what became of a [Case]. A property test should assert that
// enough of its cases changed and were compared, or it proves nothing.
type Outcome struct {
	// Changed reports whether the last pass changed the module.
	Changed bool

	// IR is the text of the result.
	IR string

	// Remarks are those of the last pass.
	Remarks []pass.Remark

	// Compared counts the calls that were run before and after. It leaves out those that
	// had undefined behaviour or ran out of steps before, and is 0 if nothing changed.
	Compared int

	// Before and After are the instructions that the compared calls executed.
	Before, After int64

	// Proved counts the functions whose change was proved right, if the case asks for that.
	Proved int
}

func (o *Outcome) count(same refine.Outcome) {
	o.Compared++
	o.Before += same.Before.Instructions
	o.After += same.After.Instructions
}

// Check runs the passes in order on a case, and makes its calls before and after
// them. If the result is invalid or behaves otherwise, it stops the test and shows
// the call and both modules. It is made for property tests, which may call it
// thousands of times, and from many tests at once.
func Check(t testing.TB, c Case, passes ...*pass.Pass) Outcome {
	t.Helper()
	done, err := transform("case.ll", []byte(c.IR), passes, c.Options)
	if err != nil {
		t.Fatalf("%v\nThe input was:\n%s", err, c.IR)
	}
	outcome := Outcome{Changed: done.changed, IR: string(done.output), Remarks: done.remarks}
	err = done.compareCalls(c, &outcome)
	if err == nil && c.Prove {
		outcome.Proved, err = done.prove(proveSome)
	}
	if err != nil {
		t.Fatalf("%v\nBefore:\n%s\nAfter:\n%s", err, c.IR, done.output)
	}
	return outcome
}
