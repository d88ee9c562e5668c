package server

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/self"
)

// A worker takes units through the plan, one at a time.
type worker struct {
	*plan
	request pass.Request
	send    func(*wire.Reply) error
	printed int64 // bytes, over all units

	times *wire.Times
	epoch time.Time
	lap   time.Duration // when the phase in progress began, since epoch
	// counters are summed over a batch, as there are thousands of functions.
	counters []*wire.Counter
	// These hold the results of a batch, and its changed functions, until the reply has been sent.
	results []wire.Result
	texts   []byte

	unit   *wire.Unit
	result *wire.Result
	// settled holds, by step.twin, one more than the version of the function
	// on which that step did nothing. It need not run again until that changes.
	settled []uint64
}

func newWorker(p *plan, send func(*wire.Reply) error) *worker {
	w := &worker{plan: p, send: send, epoch: time.Now(), settled: make([]uint64, len(p.passes))}
	w.request = pass.Request{Remarks: p.remarks, Output: w}
	return w
}

// printedPartSize is how much printed text is worth a message of its own.
const printedPartSize = 64 << 10

// Write takes what a pass prints.
func (w *worker) Write(text []byte) (int, error) {
	w.printed += int64(len(text))
	w.result.Printed = append(w.result.Printed, text...)
	if !w.printedParts || len(w.result.Printed) < printedPartSize {
		return len(text), nil
	}
	err := w.send(&wire.Reply{PrintedParts: []*wire.PrintedPart{{Id: w.unit.Id, Text: w.result.Printed}}})
	w.result.Printed = w.result.Printed[:0]
	return len(text), err
}

// charge adds the time since the last charge to an account.
func (w *worker) charge(account *int64) {
	now := time.Since(w.epoch)
	*account += int64(now - w.lap)
	w.lap = now
}

func (w *worker) answer(units []*wire.Unit) *wire.Reply {
	w.times, w.lap, w.counters = &wire.Times{Steps: make([]int64, len(w.passes))}, time.Since(w.epoch), nil
	w.results, w.texts = slices.Grow(w.results[:0], len(units))[:len(units)], w.texts[:0]
	clear(w.results)
	reply := &wire.Reply{Results: make([]*wire.Result, len(units)), Times: w.times}
	var sound *wire.Result
	for i, unit := range units {
		w.unit, w.result = unit, &w.results[i]
		w.result.Id = unit.Id
		w.runUnit()
		if reply.Results[i] = w.result; w.result.Status <= wire.Status_STATUS_CHANGED {
			sound = w.result
		}
	}
	if sound != nil {
		sound.Counters = w.counters
	}
	return reply
}

func (w *worker) runUnit() {
	fail := func(status wire.Status, reason, stack string) {
		w.result = &wire.Result{Id: w.unit.Id, Status: status, Reason: []byte(reason), Stack: []byte(stack)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(wire.Status_STATUS_FAILED, fmt.Sprint("panic: ", cause), panicStack())
		}
	}()
	run := w.runFunc
	if w.module {
		run = w.runModule
	}
	err := run()
	if unread, ok := errors.AsType[unsupported](err); ok {
		fail(wire.Status_STATUS_UNSUPPORTED, string(unread), "")
	} else if err != nil {
		fail(wire.Status_STATUS_FAILED, err.Error(), "")
	}
}

// panicStack returns the frames between a panic and this package.
func panicStack() string {
	stack := string(debug.Stack())
	if _, rest, ok := strings.Cut(stack, "\npanic("); ok {
		stack = strings.SplitN(rest, "\n", 3)[2]
	}
	stack, _, _ = strings.Cut(stack, "\ngithub.com/llpass/llpass/internal/protocol/server.")
	return stack
}

// An unsupported error says what in the input this plugin does not know.
type unsupported string

func (u unsupported) Error() string { return string(u) }

func readError(err error) error {
	if e, ok := errors.AsType[*ir.Error](err); ok && e.Unsupported {
		return unsupported(e.Msg)
	}
	return fmt.Errorf("cannot read its input: %w", err)
}

func (w *worker) runFunc() error {
	if w.contextErr != nil {
		return readError(w.contextErr)
	}
	// Collecting while a huge function is built would only mark it again and again.
	const growth = 24 // of a function, from its text to all that passes allocate
	if need := growth * uint64(len(w.unit.Text)); need > heapHeadroom {
		defer self.Expect(need)()
	}
	f, err := driver.ParseFunc(w.context, w.unit.Text)
	w.charge(&w.times.Parse)
	if err != nil {
		return readError(err)
	}
	clear(w.settled)
	if err := w.runSteps(w.steps, f, f.Attrs().Has("optnone")); err != nil {
		return err
	}
	if f.Changed() {
		err = f.Verify()
		w.charge(&w.times.Verify)
		if err != nil {
			return fmt.Errorf("it made invalid IR: %w", err)
		}
		w.result.Status = wire.Status_STATUS_CHANGED
		start := len(w.texts)
		w.texts, err = f.AppendText(slices.Grow(w.texts, len(w.unit.Text)))
		w.result.Text = slices.Clip(w.texts[start:])
	}
	driver.Release(f) // not after a failure, which may have left its storage in any state
	w.charge(&w.times.Print)
	return err
}

func (w *worker) runSteps(steps []*step, f *ir.Func, optnone bool) error {
	for _, s := range steps {
		for range s.turns {
			before := f.Version()
			if err := w.runSteps(s.repeat, f, optnone); err != nil {
				return err
			}
			if f.Version() == before {
				break
			}
		}
		before := f.Version()
		switch {
		case s.pass == nil, slices.Contains(w.unit.SkipSteps, s.id), w.settled[s.twin] == before+1:
			continue
		case optnone && !s.pass.Required:
			w.result.SkippedOptnone = true
			continue
		}
		printed := w.printed
		said, err := s.configured.RunFunc(f, w.request)
		w.charge(&w.times.Steps[s.id])
		if err != nil {
			return err
		}
		if f.Version() == before && w.printed == printed {
			w.settled[s.twin] = before + 1
		}
		w.record(s, said)
	}
	return nil
}

// record adds what a step said to the result.
func (w *worker) record(s *step, said pass.Result) {
	for _, r := range said.Remarks {
		remark := &wire.Remark{Step: s.id, Kind: remarkKind(r), Name: r.Name, Message: []byte(r.Message), DebugLoc: driver.RemarkLocation(r)}
		if w.module {
			remark.Function = []byte(r.Func)
		}
		w.result.Remarks = append(w.result.Remarks, remark)
	}
	for _, c := range said.Counters {
		i := slices.IndexFunc(w.counters, func(sum *wire.Counter) bool { return sum.Step == s.twin && sum.Name == c.Name })
		if i < 0 {
			i, w.counters = len(w.counters), append(w.counters, &wire.Counter{Step: s.twin, Name: c.Name})
		}
		w.counters[i].Value += c.N
	}
}

func remarkKind(r pass.Remark) wire.RemarkKind {
	switch r.Kind {
	case pass.Applied:
		return wire.RemarkKind_REMARK_KIND_APPLIED
	case pass.Missed:
		return wire.RemarkKind_REMARK_KIND_MISSED
	}
	return wire.RemarkKind_REMARK_KIND_ANALYSIS
}
