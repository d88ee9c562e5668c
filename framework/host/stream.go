package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/mapped"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A batch is large enough that its round trip costs little, and small enough
// that every core gets several.
const minBatch, maxBatch = 16 << 10, 128 << 10

// A stream is one call of a plugin's Run.
type stream struct {
	process  *process
	timeout  time.Duration
	jobs     int
	oneByOne bool // keep to one unanswered unit, in order, so that a crash points at it

	input []byte // that the units are parts of, as a rule

	// printed takes what the passes print about a unit, and hears when that has a sound result.
	printed func(unit uint32, text []byte, done bool) error

	results []*wire.Result // by unit id; nil when unanswered
	times   []*wire.Times
	elapsed time.Duration
}

// A violation is a reply that breaks the protocol.
type violation string

func (v violation) Error() string { return string(v) }

// run gets a result for each unit, or else stops the process and says what it did.
func (s *stream) run(ctx context.Context, start *wire.Start, units []*wire.Unit) *fault {
	began := time.Now()
	defer func() { s.elapsed = time.Since(began) }()
	s.results = make([]*wire.Result, len(units))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var late atomic.Bool
	deadline := proc.AfterAwake(s.timeout, func() {
		late.Store(true)
		s.process.StopWithStack()
	})
	err := s.exchange(ctx, start, units, deadline)
	if deadline.Stop() && err == nil && !late.Load() {
		return nil
	}
	if err == nil {
		s.process.Stop() // the last answer came just as time ran out
		return nil
	}

	if late.Load() {
		s.process.Stop()
		return lateFault(s.timeout, lateExcerpt(s.process.TakeOutput()))
	}

	var reason string
	switch _, broke := errors.AsType[violation](err); {
	case broke:
		reason = "broke the protocol: " + err.Error()
	case errors.Is(err, io.EOF):
		reason = "broke the protocol: it ended the stream with units unanswered"
	case status.Code(err) == codes.InvalidArgument:
		reason = status.Convert(err).Message()
	case status.Code(err) == codes.ResourceExhausted:
		reason = "met a message past a limit on size: " + status.Convert(err).Message()
	case ctx.Err() == nil && s.process.AwaitExit(exitDelay(err)):
		reason = s.process.Ending()
	default:
		reason = "ended the stream with an error: " + status.Convert(err).Message()
	}
	s.process.Stop()
	return &fault{reason: reason, stack: excerpt(s.process.TakeOutput()), refused: status.Code(err) == codes.InvalidArgument}
}

func lateFault(timeout time.Duration, stack string) *fault {
	return &fault{reason: fmt.Sprintf("gave no answer within %v; -timeout allows more time", timeout), stack: stack, late: true}
}

// exitDelay is how long to wait for the exit that may lie behind err.
func exitDelay(err error) time.Duration {
	if status.Code(err) == codes.Unavailable {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

func (s *stream) exchange(ctx context.Context, start *wire.Start, units []*wire.Unit, deadline *proc.Deadline) error {
	call, err := s.process.Client.Run(ctx)
	if err != nil {
		return err
	}
	// Each worker has a batch in hand and another waiting. More would only
	// take up the plugin's memory.
	batches, window := s.batches(units), 2*s.jobs+1
	if s.oneByOne {
		window = 1
	}
	unanswered := make(chan struct{}, window)
	go s.send(ctx, call, start, batches, unanswered)

	batchOf, missing := make([]int, len(units)), make([]int, len(batches))
	for i, batch := range batches {
		missing[i] = len(batch)
		for _, u := range batch {
			batchOf[u.Id] = i
		}
	}
	steps := countPasses(start.Plan)
	for left := len(units); left > 0; {
		reply, err := call.Recv()
		if err != nil {
			return err
		}
		for _, part := range reply.PrintedParts {
			if part.Id >= uint32(len(s.results)) || s.results[part.Id] != nil {
				return violation(fmt.Sprintf("it printed about unit %d, which it is not working on", part.Id))
			}
		}
		// A reply is taken whole or not at all, so that some unit is left to blame.
		if err := s.take(reply.Results, steps); err != nil {
			return err
		}
		if err := s.handOverPrinted(reply, deadline); err != nil {
			return err
		}
		for _, result := range reply.Results {
			batch := batchOf[result.Id]
			if missing[batch]--; missing[batch] > 0 {
				continue
			}
			select {
			case <-unanswered:
			default: // it answered a unit that was not sent yet
			}
		}
		if left -= len(reply.Results); len(reply.Results) > 0 {
			deadline.Restart()
			if reply.Times != nil {
				s.times = append(s.times, reply.Times)
			}
		}
	}
	return nil
}

// send returns no error, as Recv reports the reason for any.
func (s *stream) send(ctx context.Context, call wire.Passes_RunClient, start *wire.Start, batches [][]*wire.Unit, unanswered chan<- struct{}) {
	if call.Send(&wire.Request{Start: start}) != nil {
		return
	}
	for i, batch := range batches {
		const shedEvery = 3
		if i%shedEvery == 0 { // what has been sent is next needed for the output, if at all
			mapped.Shed(s.input)
		}
		select {
		case unanswered <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if call.Send(&wire.Request{Units: batch}) != nil {
			return
		}
	}
	mapped.Shed(s.input)
	_ = call.CloseSend()
}

// handOverPrinted stops the clock meanwhile, as whoever reads the text may be slow.
func (s *stream) handOverPrinted(reply *wire.Reply, deadline *proc.Deadline) error {
	deadline.Pause(true)
	defer deadline.Pause(false)
	for _, part := range reply.PrintedParts {
		if err := s.printed(part.Id, part.Text, false); err != nil {
			return err
		}
	}
	for _, result := range reply.Results {
		if err := s.printed(result.Id, result.Printed, result.Status != wire.Status_STATUS_FAILED); err != nil {
			return err
		}
		result.Printed = nil
	}
	return nil
}

// take records results, unless one of them breaks the protocol.
func (s *stream) take(results []*wire.Result, steps uint32) error {
	for i, result := range results {
		if err := s.checkEnvelope(result, steps); err != nil {
			for _, taken := range results[:i] {
				s.results[taken.Id] = nil
			}
			return err
		}
		s.results[result.Id] = result
	}
	return nil
}

func (s *stream) checkEnvelope(result *wire.Result, steps uint32) error {
	switch {
	case result.Id >= uint32(len(s.results)):
		return violation(fmt.Sprintf("it answered unit %d, which it was not sent", result.Id))
	case s.results[result.Id] != nil:
		return violation(fmt.Sprintf("it answered unit %d twice", result.Id))
	case wire.Status_name[int32(result.Status)] == "":
		return violation(fmt.Sprintf("it gave the unknown status %d", result.Status))
	case slices.ContainsFunc(result.Remarks, func(r *wire.Remark) bool { return r.Step >= steps }),
		slices.ContainsFunc(result.Counters, func(c *wire.Counter) bool { return c.Step >= steps }):
		return violation("a remark or counter names a step that is not in the plan")
	}
	return nil
}

func countPasses(plan []*wire.Step) (n uint32) {
	for _, step := range plan {
		n += max(1, countPasses(step.Repeat))
	}
	return n
}

// batches groups units. The large ones go first, by size, so that no core is left
// with one at the end, and the others in the order of the text.
func (s *stream) batches(units []*wire.Unit) [][]*wire.Unit {
	if s.oneByOne {
		return slices.Collect(slices.Chunk(units, 1))
	}
	units = slices.Clone(units)
	slices.SortFunc(units, func(a, b *wire.Unit) int {
		return cmp.Or(cmp.Compare(max(len(b.Text), minBatch), max(len(a.Text), minBatch)), cmp.Compare(a.Id, b.Id))
	})
	left := 0
	for _, u := range units {
		left += len(u.Text)
	}
	var batches [][]*wire.Unit
	for len(units) > 0 {
		// Batches shrink towards the end, so that the cores finish together.
		limit := min(max(left/(4*s.jobs), minBatch), maxBatch)
		n, size := 1, len(units[0].Text)
		for ; n < len(units) && size+len(units[n].Text) <= limit; n++ {
			size += len(units[n].Text)
		}
		batches, units, left = append(batches, units[:n]), units[n:], left-size
	}
	return batches
}
