package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"

	"github.com/llpass/llpass/internal/protocol/wire"
)

// breakProtocol returns only if the ordinary passes should be served after all.
func breakProtocol(how string) {
	handshake := wire.Handshake
	switch how {
	case "banner":
		fmt.Println("Starting up!")
		return
	case "silent":
		time.Sleep(time.Hour)
	case "quit":
		fmt.Fprintln(os.Stderr, "usage: something else")
		os.Exit(0)
	case "version":
		handshake.ProtocolVersion++
	}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         wire.Plugins(&rawServer{how: how}),
		GRPCServer:      goplugin.DefaultGRPCServer,
		Logger:          hclog.NewNullLogger(),
	})
	os.Exit(0)
}

// A rawServer speaks the protocol without the SDK, which would stop its
// mistakes. Its pass, raw, edits text: it makes a division by 64 one by 32.
type rawServer struct {
	wire.UnimplementedPassesServer
	how string
}

func (*rawServer) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	return &wire.Description{Passes: []*wire.Pass{{Name: "raw"}}}, nil
}

func (s *rawServer) Run(stream wire.Passes_RunServer) error {
	for {
		request, err := stream.Recv()
		if err != nil {
			return nil
		}
		reply := &wire.Reply{}
		for _, unit := range request.Units {
			result := &wire.Result{Id: unit.Id}
			if bytes.HasPrefix(unit.Name, []byte("victim")) {
				if s.how == "hang-up" {
					return nil
				}
				s.edit(result, unit.Text)
			}
			reply.Results = append(reply.Results, result)
		}
		if err := stream.Send(reply); err != nil {
			return err
		}
	}
}

func (s *rawServer) edit(result *wire.Result, text []byte) {
	replace := func(from, to string) {
		result.Status, result.Text = wire.Status_STATUS_CHANGED, bytes.Replace(text, []byte(from), []byte(to), 1)
	}
	switch s.how {
	case "garbage":
		replace("udiv", "oops")
	case "undefined":
		replace(", 64", ", %nowhere")
	case "dangling":
		replace(", 64", ", 64, !custom !987654")
	case "rename":
		replace("@victim", "@first")
	case "signature":
		replace("(i32 %x", "(ptr %extra, i32 %x")
	case "empty":
		result.Status = wire.Status_STATUS_CHANGED
	case "wrong-id":
		result.Id = 1 << 30
	case "wrong-step":
		result.Remarks = []*wire.Remark{{Step: 5}}
	case "unsupported":
		result.Status, result.Reason = wire.Status_STATUS_UNSUPPORTED, []byte("what is udiv?")
	default:
		replace(", 64", ", 32")
	}
}
