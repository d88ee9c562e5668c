package server

import (
	"fmt"
	"io"
	"os"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/proc"
)

// ServePipe answers calls on standard input and output, as [wire.PipeWriter] describes,
// until the requests end. It then returns at once, even if a pass is still running.
func ServePipe(passes []*pass.Pass) error {
	s, err := NewServer(passes)
	if err != nil {
		return err
	}
	TuneRuntime()
	requests, replies := proc.Polled(os.Stdin), wire.NewPipeWriter(proc.Polled(os.Stdout))
	os.Stdout = os.Stderr // for what a pass prints

	// There is room for all that a host leaves unanswered, so the end is always reached.
	const room = 2*maxJobs + 2
	stream := &pipeStream{queue: make(chan *wire.Request, room), spare: make(chan []byte, room), replies: replies}
	go s.answerCalls(stream)
	for {
		if stream.read(requests) != nil {
			return nil
		}
	}
}

func (s *Server) answerCalls(stream *pipeStream) {
	for {
		stream.begun = false
		err := s.Run(stream)
		if err == nil {
			stream.frames.Clear()
			continue
		}
		// The host stops a plugin after any error.
		if status.Code(err) == codes.InvalidArgument {
			_ = stream.replies.Refuse(status.Convert(err).Message())
			return
		}
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A pipeStream is each call in turn. Run uses only the methods that are defined here.
type pipeStream struct {
	grpc.ServerStream
	queue   chan *wire.Request
	replies *wire.PipeWriter

	begun    bool
	nextCall *wire.Request // the Start that ended the last call

	// A module passes through a few frames, and leaves no garbage of its own size.
	frames sync.Map // of each unanswered batch
	spare  chan []byte
}

// read queues the next request.
func (p *pipeStream) read(requests io.Reader) error {
	var spare []byte
	select {
	case spare = <-p.spare:
	default:
	}
	request := new(wire.Request)
	frame, err := wire.Receive(requests, request, spare)
	if err != nil {
		return err
	}
	if request.Start == nil {
		p.frames.Store(request, frame)
	}
	p.queue <- request
	return nil
}

// recycle lets the text of an answered batch of functions be overwritten. What
// their module keeps of it, the parser has copied.
func (p *pipeStream) recycle(request *wire.Request) {
	if frame, ok := p.frames.LoadAndDelete(request); ok {
		p.spare <- frame.([]byte)
	}
}

func (p *pipeStream) Send(reply *wire.Reply) error { return p.replies.Send(reply) }

func (p *pipeStream) Recv() (*wire.Request, error) {
	request := p.nextCall
	p.nextCall = nil
	if request == nil {
		request = <-p.queue
	}
	if p.begun && request.Start != nil {
		p.nextCall = request
		return nil, io.EOF
	}
	p.begun = true
	return request, nil
}
