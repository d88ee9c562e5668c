package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/source"
	"github.com/llpass/llpass/internal/sys/text"
)

// A run is one call of Host.Run.
type run struct {
	host    *Host
	ctx     context.Context
	request Request
	result  Result

	module    *module // replaced by each step that changes the whole module
	changes   int     // grows whenever anything changes
	printout  printout
	last      *node // the last step, outside any repeat
	counters  map[Counter]int64
	optnone   map[string]bool // the functions that a pass skipped for that attribute
	saved     map[*node]bool  // the steps that have a reproducer
	replaying bool            // looking for the cause of a failure
}

// Run takes a module through steps. The input and every result are verified.
// A fault in the input gives an *[ir.Error], which begins file:line:col, and a
// fault in a plugin a *[Failure].
func (h *Host) Run(ctx context.Context, request Request) (*Result, error) {
	result, err := h.run(ctx, request)
	if e, ok := errors.AsType[*source.Error](err); ok {
		err = &ir.Error{File: e.File, Offset: e.Offset, Line: e.Line, Col: e.Col, Msg: e.Msg, SourceLine: e.SourceLine, Unsupported: e.Unsupported}
	}
	return result, err
}

func (h *Host) run(ctx context.Context, request Request) (*Result, error) {
	began := time.Now()
	r := &run{host: h, ctx: ctx, request: request, counters: map[Counter]int64{}, optnone: map[string]bool{}, saved: map[*node]bool{}}
	r.result.Times.Passes = map[string]time.Duration{}
	var printed bytes.Buffer
	r.printout = printout{w: cmp.Or[io.Writer](request.Output, &printed), began: began}
	defer r.printout.close()

	// Plugins start while the text is indexed.
	var nodes []*node
	planned := make(chan error, 1)
	go func() {
		var err error
		nodes, err = h.plan(ctx, request.Steps)
		planned <- err
	}()
	var err error
	r.module, err = newModule(request.Name, request.Text, h.options.Jobs, request.FromLLVM)
	if err == nil {
		r.module.prepare()
	}
	r.result.Times.Index = time.Since(began)
	if err = cmp.Or(<-planned, err); err != nil {
		return nil, err
	}
	r.result.Times.Start = time.Since(began) - r.result.Times.Index

	if len(nodes) > 0 {
		r.last = nodes[len(nodes)-1]
	}
	if err := r.steps(nodes, nil); err != nil {
		return nil, err
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	r.result.Printed = printed.Bytes()
	r.result.Times.Total = time.Since(began)
	result := r.result // a copy, which lets go of the run
	return &result, nil
}

// steps runs nodes on funcs, or on the whole module when funcs is nil.
func (r *run) steps(nodes []*node, funcs []*function) error {
	fuse := !r.replaying && !r.host.options.Isolate && !r.host.options.VerifyEach && r.request.AfterStep == nil && r.request.Allow == nil
	for len(nodes) > 0 {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		n, length := nodes[0], 1
		var err error
		switch fused := fusedLength(nodes); {
		case fuse && (fused > 1 || fused == 1 && n.children != nil):
			length = fused
			err = r.fused(nodes[:length], r.orAll(funcs))
		case n.children != nil:
			err = r.repeat(n, funcs)
		case n.barrier:
			if fuse && !r.request.Remarks { // a remark names a node of the text that its pass got
				length = modulePlanLength(nodes)
			}
			err = r.moduleSteps(nodes[:length])
		default:
			err = r.functionStep(n, r.orAll(funcs))
		}
		if err != nil {
			return err
		}
		nodes = nodes[length:]
	}
	return nil
}

func (r *run) orAll(funcs []*function) []*function {
	if funcs == nil {
		return r.module.funcs
	}
	return funcs
}

// repeat takes each function through n's steps until a turn leaves it
// unchanged, as a plugin does with a plan. When a step works on the whole
// module, any change gives every function another turn.
func (r *run) repeat(n *node, funcs []*function) error {
	for range n.step.Max {
		before := r.changes
		if err := r.steps(n.children, funcs); err != nil || r.changes == before {
			return err
		}
		if !n.barrier {
			funcs = slices.DeleteFunc(slices.Clone(r.orAll(funcs)), func(f *function) bool { return f.version <= before })
		}
	}
	return nil
}

// fused runs nodes as one plan. The functions on which that fails go through
// the steps again one at a time, which finds the guilty pass.
func (r *run) fused(nodes []*node, funcs []*function) error {
	out, err := r.attempt(nodes, funcs)
	if err != nil {
		return err
	}
	suspects, first := out.lost, out.crash
	for _, fault := range out.faults {
		suspects, first = append(suspects, fault.function), cmp.Or(first, fault)
	}
	if first == nil {
		return nil
	}
	slices.SortFunc(suspects, inModuleOrder)
	return r.replay(nodes, first, func() error { return r.steps(nodes, suspects) })
}

// replay calls again, which repeats the work that ended in first, but sends one
// function at a time. A fault that does not come back is a failure all the same,
// unless it was the time-out, which is for one step on one function.
func (r *run) replay(nodes []*node, first *fault, again func() error) error {
	before := len(r.result.Skipped)
	r.replaying = true
	err := again()
	r.replaying = false
	if err != nil || len(r.result.Skipped) > before || first.late {
		return err
	}
	first.reason += ", though not when the steps were replayed one function at a time"
	return r.fail(nodes, first)
}

// functionStep runs one pass on those of funcs that it applies to.
func (r *run) functionStep(n *node, funcs []*function) error {
	// A plugin that runs plans knows optnone, but a hook should not hear of such functions.
	hooked := r.request.Allow != nil || r.request.AfterStep != nil
	if hooked || !n.fusable {
		if err := r.checkInput(); err != nil {
			return err
		}
	}
	var applied, todo []*function
	var report []FuncResult
	for _, f := range funcs {
		switch {
		case !n.appliesTo(f):
			continue
		case f.optnone && !n.pass.Required:
			r.optnone[f.name] = true
			continue
		case r.request.Allow != nil && !r.request.Allow(n.pass.Name, f.name):
			continue
		}
		if version, ok := f.settled[n.key]; !ok || version != f.version {
			todo = append(todo, f)
		}
		if r.request.AfterStep != nil {
			applied = append(applied, f)
			report = append(report, FuncResult{Name: f.name, Before: f.text, Remarks: f.remarks})
		}
	}
	before := r.changes
	if err := r.runPass(n, todo); err != nil || r.request.AfterStep == nil {
		return err
	}
	for i, f := range applied {
		report[i].After, report[i].Changed = f.text, f.version > before
		report[i].Remarks = slices.Clip(f.remarks[len(report[i].Remarks):])
	}
	return r.request.AfterStep(&StepResult{Step: n.step, Pass: n.name(), Funcs: report, run: r})
}

// runPass runs one pass on funcs, and pins each failure on a function.
func (r *run) runPass(n *node, funcs []*function) error {
	nodes := []*node{n}
	for len(funcs) > 0 {
		out, err := r.attempt(nodes, funcs)
		if err != nil {
			return err
		}
		for _, fault := range out.faults {
			if err := r.fail(nodes, fault); err != nil {
				return err
			}
		}
		if out.crash == nil {
			break
		}
		if !r.replaying && len(out.lost) > 1 {
			return r.replay(nodes, out.crash, func() error { return r.runPass(n, out.lost) })
		}
		out.crash.function, funcs = out.lost[0], out.lost[1:]
		if err := r.fail(nodes, out.crash); err != nil {
			return err
		}
	}
	return nil
}

// change records new text for f, and reports whether it is new.
func (r *run) change(f *function, text []byte) bool {
	if f.whole && bytes.Equal(f.text, text) {
		f.next = nil
		return false
	}
	r.changes++
	f.text, f.version = text, r.changes
	return true
}

// collect moves what the passes said about funcs into the result.
func (r *run) collect(funcs ...*function) {
	for _, f := range funcs {
		r.result.Remarks = append(r.result.Remarks, f.remarks...)
		f.printed.rewind()
		r.printout.show(&f.printed)
		if f.unsupported != "" && !f.warned {
			r.result.Warnings = append(r.result.Warnings, text.Printable(f.unsupported)+"; it is left as it is")
			f.warned = true
		}
		f.remarks = nil
	}
}

func (r *run) finish() error {
	if !r.module.fromLLVM && !r.module.vouched || r.request.Reprint || r.host.options.Strict {
		if err := r.checkInput(); err != nil {
			return err
		}
	}
	if r.request.Reprint {
		if err := r.module.reprint(); err != nil {
			return err
		}
	}
	r.collect(r.module.funcs...)
	if r.printout.err != nil {
		return r.printout.err
	}
	if len(r.optnone) > 0 && r.changes == 0 {
		r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(
			"nothing changed, and %d of %d functions were skipped because they are optnone; compile with -Xclang -disable-O0-optnone, or -O1 -Xclang -disable-llvm-passes",
			len(r.optnone), len(r.module.funcs)))
	}
	for c, n := range r.counters {
		c.N = n
		r.result.Counters = append(r.result.Counters, c)
	}
	slices.SortFunc(r.result.Counters, func(a, b Counter) int { return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Name, b.Name)) })

	began := time.Now()
	output, err := r.module.commit()
	r.result.output, r.result.Changed = output, r.changes > 0
	r.result.Times.Commit = time.Since(began)
	return err
}

// trusts reports whether a plugin verifies what it writes with the host's own code, and the user asks for no more.
func (r *run) trusts(p *provider) bool { return p == r.host.bundled && !r.host.options.VerifyEach }

// checkInput verifies whatever no trusted plugin has verified yet.
func (r *run) checkInput() error {
	began := time.Now()
	err := r.module.check()
	r.result.Times.Parse += time.Since(began)
	if err != nil || !r.host.options.Strict {
		return err
	}
	for _, f := range r.module.funcs {
		if f.unsupported != "" {
			return cmp.Or(f.unsupportedAt, fmt.Errorf("%s", f.unsupported))
		}
	}
	return nil
}
