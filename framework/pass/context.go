package pass

import (
	"cmp"
	"fmt"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver/link"
	"github.com/llpass/llpass/internal/source"
)

// A Context is how a running pass reads its options and reports what it did.
type Context struct {
	run        *run
	remarkName string
}

type run struct {
	step    *Step
	request Request
	fn      *ir.Func
	result  Result
	context Context
}

// A RemarkKind says whether a remark is about something done, not done, or found.
type RemarkKind uint8

// The kinds of remark.
const (
	Applied RemarkKind = iota + 1
	Missed
	Analysis
)

// String returns the kind as LLVM's remark files spell it.
func (k RemarkKind) String() string {
	switch k {
	case Applied:
		return "Passed"
	case Missed:
		return "Missed"
	}
	return "Analysis"
}

// A Remark is a message from a pass to whoever tunes the pipeline.
type Remark struct {
	Kind    RemarkKind
	Pass    string
	Name    string // for programs to match: see [Context.Named]
	Func    string
	Message string // holds marks from [Context.Where] until the host has replaced them

	location uint32 // see driver.RemarkLocation

	// The host gives the position in the source, if there is debug information.
	// In a test, Line is that of the instruction in the IR, or 0 if it is new.
	File      string
	Line, Col int
}

// A Counter counts one kind of event for -stats.
type Counter struct {
	Pass, Name string
	N          int64
}

// Applied remarks that the pass made a change at the instruction at, which may
// have been removed, or may be nil for the function as a whole.
func (c *Context) Applied(at *ir.Value, format string, args ...any) {
	c.remark(Applied, at, format, args...)
}

// Missed remarks why the pass left something alone, and what would help.
func (c *Context) Missed(at *ir.Value, format string, args ...any) {
	c.remark(Missed, at, format, args...)
}

// Analysis remarks on something that the pass found out.
func (c *Context) Analysis(at *ir.Value, format string, args ...any) {
	c.remark(Analysis, at, format, args...)
}

// Named returns a context whose remarks carry a name, such as "NotProfitable",
// by which programs can tell them apart. Otherwise a remark is named for its kind.
func (c *Context) Named(name string) *Context { return &Context{c.run, name} }

// WantsRemarks reports whether anybody reads the remarks, so that a pass can
// skip work that serves only them. It must not decide how the code is changed.
func (c *Context) WantsRemarks() bool { return c.run.request.Remarks }

func (c *Context) remark(kind RemarkKind, at *ir.Value, format string, args ...any) {
	if !c.WantsRemarks() {
		return
	}
	r := Remark{Kind: kind, Pass: c.run.step.pass.Name, Name: cmp.Or(c.remarkName, kind.String()), Message: fmt.Sprintf(format, args...)}
	f := c.run.fn
	if at != nil {
		f, r.location, r.Line = cmp.Or(at.Func(), f), locNumber(at.DebugLoc()), at.Line()
	}
	if f != nil {
		r.Func, r.location = f.Name(), cmp.Or(r.location, locNumber(f.DebugLoc()))
	}
	c.run.result.Remarks = append(c.run.result.Remarks, r)
}

func locNumber(loc ir.Meta) uint32 {
	if n, ok := loc.Number(); ok {
		return n + 1
	}
	return 0
}

// Where returns text for a remark's message that the reader sees as the source
// position of v, "file:line:col". It reports false if v has none.
func (c *Context) Where(v *ir.Value) (string, bool) {
	n, ok := v.DebugLoc().Number()
	if !ok {
		return "", false
	}
	return source.PositionMark(n), true
}

// Count adds n to a counter that -stats prints.
func (c *Context) Count(name string, n int) {
	counters := c.run.result.Counters
	for i := range counters {
		if counters[i].Name == name {
			counters[i].N += int64(n)
			return
		}
	}
	if n != 0 {
		c.run.result.Counters = append(counters, Counter{Pass: c.run.step.pass.Name, Name: name, N: int64(n)})
	}
}

// Printf writes to llpass's standard error. What the functions print appears in module order.
func (c *Context) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c, format, args...) // a driver that cannot take it ends the run
}

// Write is Printf for bytes, and makes c an io.Writer.
func (c *Context) Write(text []byte) (int, error) {
	if out := c.run.request.Output; out != nil {
		return out.Write(text)
	}
	c.run.result.Output = append(c.run.result.Output, text...)
	return len(text), nil
}

func init() { link.RemarkLocation = func(r Remark) uint32 { return r.location } }
