package client

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	"github.com/llpass/llpass/internal/protocol/wire"
)

// A directClient calls a server without gRPC. The host uses only the methods that are defined here.
type directClient struct {
	wire.PassesClient
	server wire.PassesServer
}

func (c directClient) Run(ctx context.Context, _ ...grpc.CallOption) (wire.Passes_RunClient, error) {
	call := &directCall{ctx: ctx, requests: make(chan *wire.Request, 1), replies: make(chan *wire.Reply, 1)}
	go func() {
		call.err = c.server.Run(serverEnd{directCall: call})
		close(call.replies)
	}()
	return clientEnd{directCall: call}, nil
}

type directCall struct {
	ctx      context.Context
	requests chan *wire.Request
	replies  chan *wire.Reply
	err      error // the server's, once replies is closed
}

type clientEnd struct {
	grpc.ClientStream
	*directCall
}

func (c clientEnd) Send(request *wire.Request) error { return put(c.ctx, c.requests, request) }

func (c clientEnd) CloseSend() error {
	close(c.requests)
	return nil
}

func (c clientEnd) Recv() (*wire.Reply, error) {
	reply, err := take(c.ctx, c.replies)
	if errors.Is(err, io.EOF) && c.err != nil {
		return nil, c.err
	}
	return reply, err
}

type serverEnd struct {
	grpc.ServerStream
	*directCall
}

// Send makes a copy, as the server reuses the storage of a reply.
func (s serverEnd) Send(reply *wire.Reply) error {
	encoded, err := reply.MarshalVT()
	if err != nil {
		return err
	}
	copied := new(wire.Reply)
	if err := copied.UnmarshalVTUnsafe(encoded); err != nil {
		return err
	}
	return put(s.ctx, s.replies, copied)
}

func (s serverEnd) Recv() (*wire.Request, error) { return take(s.ctx, s.requests) }

func put[T any](ctx context.Context, into chan<- *T, message *T) error {
	select {
	case into <- message:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func take[T any](ctx context.Context, from <-chan T) (message T, err error) {
	select {
	case message, ok := <-from:
		if !ok {
			return message, io.EOF
		}
		return message, nil
	case <-ctx.Done():
		return message, ctx.Err()
	}
}
