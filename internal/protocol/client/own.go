package client

import (
	"context"
	"os"
	"slices"
	"sync/atomic"

	"google.golang.org/grpc"

	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/proc"
)

// Own is the plugin that this very program is. It can be described without being
// asked, and reached without gRPC.
type Own struct {
	// Command is the command line that starts it.
	Command []string
	// PipeArgs make the same program serve its standard input and output.
	PipeArgs []string
	Server   wire.PassesServer

	// OnHang, if set, keeps the passes in this process, and must end it when one has
	// run out of time. A pass that overflows its stack ends it too, so this is only
	// for a process that will then be started again with the passes apart.
	OnHang func()

	ahead atomic.Pointer[Process]
}

var own atomic.Pointer[Own]

// SetOwn tells [Start] of o.
func SetOwn(o *Own) { own.Store(o) }

// Adopt makes a child that runs PipeArgs the process that the next [Start] of this program's own plugin returns.
func Adopt(cmd *proc.Cmd, stdin, stdout, stderr *os.File) {
	c := newChild(cmd)
	c.stdin, c.stdout, c.stderr = stdin, stdout, stderr
	c.watch()
	own.Load().ahead.Store(throughPipes(c))
}

func (o *Own) isStartedBy(spec Spec) bool {
	return o != nil && slices.Equal(spec.Command, o.Command)
}

func (o *Own) start(ctx context.Context) (*Process, error) {
	description, err := o.Server.Describe(ctx, &wire.DescribeRequest{})
	if err != nil {
		return nil, err
	}
	if o.OnHang != nil {
		neverStarted := newChild(nil)
		return &Process{child: neverStarted, Client: directClient{server: o.Server}, Description: description, onHang: o.OnHang}, nil
	}
	p := o.ahead.Swap(nil)
	if p == nil {
		p, err = o.startApart()
	}
	if err != nil {
		return nil, &StartError{Reason: "cannot be started: " + err.Error()}
	}
	p.Description = description
	return p, nil
}

// startApart does not wait for the process, which finds its first requests in the pipe.
func (o *Own) startApart() (*Process, error) {
	cmd := proc.Command(context.Background(), o.Command[0], o.PipeArgs...)
	cmd.Childless = true
	c := newChild(cmd)
	if err := c.start(); err != nil {
		c.stop()
		return nil, err
	}
	return throughPipes(c), nil
}

func throughPipes(c *child) *Process {
	proc.WidenPipes(c.stdin, c.stdout)
	replies := make(chan received)
	go receiveReplies(c, replies)
	return &Process{child: c, Client: pipeClient{requests: wire.NewPipeWriter(c.stdin), replies: replies}}
}

type received struct {
	reply *wire.Reply
	err   error
}

func receiveReplies(from *child, replies chan<- received) {
	for {
		reply := new(wire.Reply)
		_, err := wire.Receive(from.stdout, reply, nil)
		select {
		case replies <- received{reply, err}:
		case <-from.stopped:
			close(replies)
			return
		}
	}
}

// A pipeClient makes calls as [wire.PipeWriter] describes. The host uses only the methods that are defined here.
type pipeClient struct {
	wire.PassesClient
	requests *wire.PipeWriter
	replies  <-chan received
}

func (c pipeClient) Run(ctx context.Context, _ ...grpc.CallOption) (wire.Passes_RunClient, error) {
	return pipeCall{ctx: ctx, client: c}, nil
}

type pipeCall struct {
	grpc.ClientStream
	ctx    context.Context
	client pipeClient
}

func (c pipeCall) Send(request *wire.Request) error { return c.client.requests.Send(request) }

func (pipeCall) CloseSend() error { return nil }

func (c pipeCall) Recv() (*wire.Reply, error) {
	next, err := take(c.ctx, c.client.replies)
	if err != nil {
		return nil, err
	}
	return next.reply, next.err
}
