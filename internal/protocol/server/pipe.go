package server

import (
	"fmt"
	"io"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/internal/protocol/wire"
)

// ServePipe answers calls as [wire.PipeWriter] describes, until the requests end.
// It then returns at once, even if a pass is still running.
func (s *Server) ServePipe(requests io.Reader, replies io.Writer) {
	// There is room for all that a host leaves unanswered, so the end is always reached.
	queue := make(chan *wire.Request, 2*maxJobs+2)
	go s.answerCalls(&pipeStream{queue: queue, replies: wire.NewPipeWriter(replies)})
	for {
		request := new(wire.Request)
		if wire.Receive(requests, request) != nil {
			return
		}
		queue <- request
	}
}

func (s *Server) answerCalls(stream *pipeStream) {
	for {
		stream.begun = false
		err := s.Run(stream)
		if err == nil {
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
	queue   <-chan *wire.Request
	replies *wire.PipeWriter

	begun    bool
	nextCall *wire.Request // the Start that ended the last call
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
