package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/source"
)

// A fault is something that a plugin did wrong.
type fault struct {
	function      *function // nil while unknown
	reason, stack string
	refused       bool // the plugin turned the plan down, which is the user's mistake
	late          bool // it ran out of time
}

// An outcome holds what went wrong in an attempt. The other functions have
// their results.
type outcome struct {
	faults []*fault    // in module order
	crash  *fault      // what ended the stream early
	lost   []*function // left unanswered by the crash, in module order
}

// attempt sends funcs through nodes, which one plugin serves, and takes in the
// results that are sound. When anything goes wrong it first verifies the input,
// which may be the real cause, and is then the error.
func (r *run) attempt(nodes []*node, funcs []*function) (outcome, error) {
	from := nodes[0].provider
	if from != r.host.bundled || r.module.source.Dialect().IsFuture() { // the host can say where unknown syntax is
		if err := r.checkInput(); err != nil {
			return outcome{}, err
		}
	}
	var byID []*node
	start := &wire.Start{Plan: encodePlan(nodes, &byID), Remarks: r.request.Remarks, Jobs: uint32(r.host.options.Jobs), PrintedParts: true}
	if r.module.fromLLVM && !slices.ContainsFunc(byID, func(n *node) bool { return !n.pass.LoopsOnly || n.pass.Module }) {
		funcs = slices.DeleteFunc(slices.Clone(funcs), func(f *function) bool { return f.version == 0 && !source.MayHaveCycle(f.text) })
	}
	units, funcs := encodeUnits(byID, funcs)
	if len(funcs) == 0 {
		return outcome{}, nil
	}
	if slices.ContainsFunc(byID, func(n *node) bool { return n.pass.NeedsDebugInfo }) && !nodes[0].barrier {
		start.Context = r.module.debugContext()
	} else if !nodes[0].barrier {
		start.Context = r.module.context()
	}

	key := processKey{provider: from}
	if r.host.options.Isolate {
		key.pass = byID[0].pass.Name
	}
	began := time.Now()
	p, err := r.host.acquire(r.ctx, key)
	if err != nil {
		return outcome{}, err
	}
	r.result.Times.Start += time.Since(began)
	s := stream{process: p, timeout: r.host.timeout(from, defaultTimeout), jobs: r.host.options.Jobs, oneByOne: r.replaying, input: r.module.input}
	s.printed = r.takePrinted(funcs, nodes[len(nodes)-1] == r.last && !r.replaying)
	out := outcome{crash: s.run(r.ctx, start, units)}
	if out.crash == nil {
		r.host.release(key, p)
	} else {
		r.host.discard(p)
	}
	if r.host.closing.Err() != nil || r.ctx.Err() != nil {
		return outcome{}, cmp.Or(r.ctx.Err(), errClosed)
	}
	if r.printout.err != nil {
		return outcome{}, r.printout.err
	}
	if out.crash != nil && out.crash.refused {
		return outcome{}, fmt.Errorf("plugin %s: %s", from.name, out.crash.reason)
	}
	r.addTimes(&s, byID)

	invalid := r.checkResults(nodes[len(nodes)-1], funcs, s.results)
	for i, f := range funcs {
		switch result := s.results[i]; {
		case result == nil:
			out.lost = append(out.lost, f)
		case invalid[i] != nil:
			out.faults = append(out.faults, &fault{function: f, reason: "returned invalid IR: " + invalid[i].Error(), stack: caret(invalid[i])})
		case result.Status == wire.Status_STATUS_FAILED:
			out.faults = append(out.faults, &fault{function: f, reason: "failed: " + string(result.Reason), stack: excerpt(string(result.Stack))})
		case result.Status == wire.Status_STATUS_UNSUPPORTED:
			if f.unsupported == "" {
				f.unsupported = fmt.Sprintf("plugin %s cannot read %v: %s", from.name, f, result.Reason)
			}
			if f.whole && r.host.options.Strict {
				return out, errors.New(f.unsupported)
			}
		default:
			r.accept(f, result, byID)
		}
	}
	if out.crash != nil || len(out.faults) > 0 {
		return out, r.checkInput()
	}
	return out, nil
}

// takePrinted returns a stream.printed for an attempt on funcs.
func (r *run) takePrinted(funcs []*function, isLast bool) func(unit uint32, text []byte, done bool) error {
	q := &printQueue{printout: &r.printout, funcs: r.module.funcs, isLast: isLast}
	if funcs[0].whole {
		q.funcs = funcs
	}
	for _, f := range funcs {
		f.printed.rewind()
		f.printed.open = true
	}
	return func(unit uint32, text []byte, done bool) error {
		f := funcs[unit]
		if len(text) > 0 {
			q.add(&f.printed, text, q.hasTurn(f))
		}
		f.printed.open = !done
		return q.err
	}
}

// encodeUnits returns a unit for each of funcs that a step applies to, and
// those functions. A unit's id is its place in both lists.
func encodeUnits(byID []*node, funcs []*function) ([]*wire.Unit, []*function) {
	units, kept := make([]*wire.Unit, 0, len(funcs)), make([]*function, 0, len(funcs))
	for _, f := range funcs {
		var skip []uint32
		for id, n := range byID {
			if !n.appliesTo(f) {
				skip = append(skip, uint32(id))
			}
		}
		if len(skip) < len(byID) && f.unsupportedAt == nil {
			units = append(units, &wire.Unit{Id: uint32(len(units)), Name: source.AsBytes(f.name), Text: f.text, SkipSteps: skip})
			kept = append(kept, f)
		}
	}
	return units, kept
}

// checkResults verifies the changed texts that the host cannot take on trust.
func (r *run) checkResults(last *node, funcs []*function, results []*wire.Result) []error {
	invalid := make([]error, len(funcs))
	if r.trusts(last.provider) {
		if f := funcs[0]; f.whole && results[0].GetStatus() == wire.Status_STATUS_CHANGED {
			f.next, invalid[0] = r.trustedModule(last, results[0].Text)
		}
		return invalid
	}
	began := time.Now()
	_ = r.module.each(len(funcs), func(i int) error {
		if results[i].GetStatus() == wire.Status_STATUS_CHANGED {
			invalid[i] = r.module.checkResult(funcs[i], results[i].Text)
		}
		return nil
	})
	r.result.Times.Verify += time.Since(began)
	return invalid
}

func caret(err error) string {
	var located interface{ Caret() string }
	if errors.As(err, &located) {
		return excerpt(located.Caret())
	}
	return ""
}

// accept takes in a sound result.
func (r *run) accept(f *function, result *wire.Result, byID []*node) {
	f.checked, r.module.contextChecked = true, true
	changed := result.Status == wire.Status_STATUS_CHANGED && r.change(f, slices.Clip(result.Text))
	if !changed && len(byID) == 1 && f.printed.received == f.printed.accepted {
		if f.settled == nil {
			f.settled = map[string]int{}
		}
		f.settled[byID[0].key] = f.version
	}
	if result.SkippedOptnone {
		r.optnone[f.name], f.optnone = true, true
	}
	f.printed.accepted = f.printed.received
	for _, c := range result.Counters {
		r.counters[Counter{Pass: byID[c.Step].pass.Name, Name: c.Name}] += c.Value
	}
	if !r.request.Remarks {
		return
	}
	for _, sent := range result.Remarks {
		remark := Remark{Kind: Analysis, Pass: byID[sent.Step].pass.Name, Name: sent.Name, Func: cmp.Or(f.name, string(sent.Function))}
		switch sent.Kind {
		case wire.RemarkKind_REMARK_KIND_APPLIED:
			remark.Kind = Applied
		case wire.RemarkKind_REMARK_KIND_MISSED:
			remark.Kind = Missed
		}
		remark.Message = r.module.source.ExpandPositions(string(sent.Message))
		if at, ok := r.module.source.Position(sent.DebugLoc); ok {
			remark.File, remark.Line, remark.Col = at.File, at.Line, at.Col
		}
		f.remarks = append(f.remarks, remark)
	}
}

func (r *run) addTimes(s *stream, byID []*node) {
	times, busy := &r.result.Times, int64(0)
	for _, t := range s.times {
		times.Parse += time.Duration(t.Parse)
		times.Verify += time.Duration(t.Verify)
		times.Print += time.Duration(t.Print)
		for id, spent := range t.Steps[:min(len(t.Steps), len(byID))] {
			times.Passes[byID[id].pass.Name] += time.Duration(spent)
		}
		busy = max(busy, t.Busy)
	}
	if len(s.times) == 0 {
		times.Passes[byID[0].pass.Name] += s.elapsed // the plugin does not say how it splits
		return
	}
	times.Transport += max(0, s.elapsed-time.Duration(busy))
}
