package host

import (
	"io"
	"time"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/source"
)

// A Request is a module and the steps to take it through.
type Request struct {
	// Name stands for the module in messages.
	Name string
	// Text is the module's IR. The Result refers to it, so leave it unchanged.
	Text  []byte
	Steps []pipeline.Step

	// FromLLVM says that LLVM has just printed Text. It is then taken to be valid,
	// and a function that no step can change is not read at all.
	FromLLVM bool

	// Remarks asks the passes to say what they did and what they declined.
	Remarks bool
	// Reprint prints every function from memory, changed or not.
	Reprint bool
	// Output, if set, receives the text of passes such as print<da>, in module
	// order and while they run. Otherwise Result.Printed holds it all.
	Output io.Writer

	// AfterStep, if set, is called after each run of a pass over the module,
	// which is once for each turn of a repeat. Its error ends the run.
	// Setting either hook makes steps run one at a time, which is slower but
	// gives the same output.
	AfterStep func(*StepResult) error
	// Allow, if set, is asked before each pass runs on each function, in an
	// order that is the same every time. For a whole module, function is empty.
	Allow func(pass, function string) bool
}

// A Result is the module after a run, and what the passes had to say.
type Result struct {
	// Changed says whether any step changed the module.
	Changed bool
	// Remarks come in module order, and for each function in the order made.
	Remarks []Remark
	// Counters are sorted by pass and name.
	Counters []Counter
	// Printed is the text of passes such as print<da>, in module order, unless Request.Output took it.
	Printed []byte
	// Warnings tell of functions that were left alone, and why.
	Warnings []string
	// Skipped holds the failures that Options.SkipFailures passed over.
	Skipped []*Failure
	Times   Times

	output source.Output
}

// WriteTo writes the module's text without joining it first.
func (r *Result) WriteTo(w io.Writer) (int64, error) { return r.output.WriteTo(w) }

// Bytes returns a copy of the module's text.
func (r *Result) Bytes() []byte { return r.output.Bytes() }

// A RemarkKind says what a remark reports.
type RemarkKind = pass.RemarkKind

// A Remark has its source position filled in, if there is debug information.
type Remark = pass.Remark

// A Counter is summed over the module.
type Counter = pass.Counter

// The kinds of remark.
const (
	Applied  = pass.Applied
	Missed   = pass.Missed
	Analysis = pass.Analysis
)

// Times say where a run's time went. Parse, Verify, Print and Passes are summed
// over threads, so together they may exceed Total.
type Times struct {
	Total time.Duration
	// Index is finding the functions in the text, and Commit putting it together again.
	Index, Commit time.Duration
	// Start is waiting for plugins to start.
	Start time.Duration
	// Transport is waiting for a plugin that is not working.
	Transport time.Duration
	// Parse includes verifying the input; Verify is for results.
	Parse, Verify, Print time.Duration
	// Passes holds the time in each pass, by name.
	Passes map[string]time.Duration
}

// A StepResult is what one run of a pass did. It is valid during the call of
// Request.AfterStep; the texts stay valid afterwards, and must not be changed.
type StepResult struct {
	// Step is the step as written.
	Step pipeline.Step
	// Pass is the pass's own name, where Step may have an alias.
	Pass string
	// Funcs holds the functions that the step applied to, in module order. A
	// step on the whole module has one entry, with no name.
	Funcs []FuncResult

	run *run
}

// Module returns the text of the whole module after the step.
func (s *StepResult) Module() ([]byte, error) { return s.run.module.text() }

// A FuncResult is what one run of a pass did to one function.
type FuncResult struct {
	Name string
	// Before and After are the definition, followed by any globals and
	// metadata that passes have made for it.
	Before, After []byte
	Changed       bool
	Remarks       []Remark
}
