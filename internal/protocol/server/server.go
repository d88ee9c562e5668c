// Package server is the plugin's side of the protocol: it takes each function
// through a plan of passes, parsing and printing it once.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/protocol/wire"
)

// A Server serves a set of passes.
type Server struct {
	wire.UnimplementedPassesServer
	passes []*pass.Pass
}

// NewServer checks that the passes can be told apart and run.
func NewServer(passes []*pass.Pass) (*Server, error) {
	taken := map[string]bool{}
	for _, p := range passes {
		if (p.Func == nil) == (p.Module == nil) {
			return nil, fmt.Errorf("pass %q needs exactly one of Func and Module", p.Name)
		}
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			if name == "" || taken[name] {
				return nil, fmt.Errorf("the pass name %q is empty or used twice", name)
			}
			taken[name] = true
		}
	}
	return &Server{passes: passes}, nil
}

// Describe lists the passes.
func (s *Server) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	d := &wire.Description{Capabilities: []wire.Capability{
		wire.Capability_CAPABILITY_PLANS, wire.Capability_CAPABILITY_STACK_ON_QUIT, wire.Capability_CAPABILITY_MODULE_PLANS,
	}}
	for _, p := range s.passes {
		described := &wire.Pass{Name: p.Name, Doc: p.Doc, Aliases: p.Aliases, Module: p.Module != nil, NeedsDebugInfo: p.NeedsDebugInfo, Required: p.Required}
		described.LoopsOnly = p.LoopsOnly
		for _, o := range p.Options {
			described.Options = append(described.Options, &wire.Option{Name: o.Name(), Doc: o.Doc(), Kind: optionKind(o), DefaultValue: o.Default(), Tunable: o.IsTunable()})
		}
		d.Passes = append(d.Passes, described)
	}
	return d, nil
}

func optionKind(o pass.Option) wire.OptionKind {
	switch o.Kind() {
	case pass.BoolOption:
		return wire.OptionKind_OPTION_KIND_BOOL
	case pass.IntOption:
		return wire.OptionKind_OPTION_KIND_INT
	}
	return wire.OptionKind_OPTION_KIND_STRING
}

// Run answers each batch of units on the stream, several at once.
func (s *Server) Run(stream wire.Passes_RunServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	if first.Start == nil {
		return status.Error(codes.InvalidArgument, "the first request has no Start")
	}
	p, err := s.compile(first.Start)
	if err != nil {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	c := &call{stream: stream, plan: p}
	if !p.module {
		c.clock.begin()
		p.context, p.contextErr = driver.ParseContext(first.Start.Context)
		c.contextTime = c.clock.end()
	}

	errs := make([]error, cmp.Or(int(min(first.Start.Jobs, maxJobs)), runtime.GOMAXPROCS(0)))
	var workers sync.WaitGroup
	for i := range errs {
		workers.Go(func() { errs[i] = c.work() })
	}
	workers.Wait()
	return cmp.Or(errs...)
}

const maxJobs = 1024

// A call is one Run stream, shared by the workers.
type call struct {
	stream             wire.Passes_RunServer
	plan               *plan
	receiving, sending sync.Mutex
	ended              error // guarded by receiving
	clock              busyClock
	contextTime        time.Duration // not yet reported; guarded by sending
}

func (c *call) work() error {
	w := newWorker(c.plan, c.send)
	for {
		request, err := c.receive()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		c.clock.begin()
		reply := w.answer(request.Units)
		reply.Times.Busy = int64(c.clock.end())
		if err := c.send(reply); err != nil {
			return err
		}
		if pipe, ok := c.stream.(*pipeStream); ok && !c.plan.module {
			pipe.recycle(request)
		}
	}
}

func (c *call) receive() (request *wire.Request, err error) {
	c.receiving.Lock()
	defer c.receiving.Unlock()
	if c.ended == nil {
		request, c.ended = c.stream.Recv()
	}
	return request, c.ended
}

func (c *call) send(reply *wire.Reply) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	if reply.Times != nil {
		reply.Times.Parse += int64(c.contextTime)
		c.contextTime = 0
	}
	return c.stream.Send(reply)
}

// A busyClock adds up the time during which at least one worker is working.
type busyClock struct {
	mu      sync.Mutex
	working int
	since   time.Time
	total   time.Duration
}

func (c *busyClock) begin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.working++; c.working == 1 {
		c.since = time.Now()
	}
}

// end returns the total so far.
func (c *busyClock) end() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.total += now.Sub(c.since)
	c.since = now
	c.working--
	return c.total
}
