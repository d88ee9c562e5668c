package conform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/internal/protocol/client"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/source"
)

// open starts a stream for one pass on a module of one function, and returns that function's unit.
func open(ctx context.Context, p *client.Process, pass *wire.Pass, module string) (wire.Passes_RunClient, *wire.Unit, error) {
	m, err := source.Index("sample.ll", []byte(module))
	if err != nil {
		return nil, nil, err
	}
	start, unit := &wire.Start{Plan: []*wire.Step{{Pass: pass.Name}}}, &wire.Unit{Id: 7, Text: []byte(module)}
	if !pass.Module {
		start.Context, unit.Text, unit.Name = m.Context(pass.NeedsDebugInfo), m.Funcs[0].Text, []byte(m.Funcs[0].Name)
	}
	stream, err := p.Client.Run(ctx)
	if err != nil {
		return nil, nil, err
	}
	_ = stream.Send(&wire.Request{Start: start}) // Recv has the error
	return stream, unit, nil
}

// ask sends one unit and waits for its result, leaving the stream open.
func ask(ctx context.Context, p *client.Process, pass *wire.Pass, module string) (*wire.Result, error) {
	stream, unit, err := open(ctx, p, pass, module)
	if err != nil {
		return nil, err
	}
	_ = stream.Send(&wire.Request{Units: []*wire.Unit{unit}}) // Recv has the error
	for {
		reply, err := stream.Recv()
		switch {
		case err != nil:
			return nil, err
		case len(reply.Results) == 0:
			continue
		case len(reply.Results) > 1 || reply.Results[0].Id != unit.Id:
			return nil, errors.New("it did not give exactly one result, with the unit's id")
		case reply.Results[0].Status == wire.Status_STATUS_FAILED:
			return nil, fmt.Errorf("it failed: %s", reply.Results[0].Reason)
		}
		return reply.Results[0], nil
	}
}

const emptyFunction = "define void @f() {\n  ret void\n}\n"

func emptyStream(ctx context.Context, p *client.Process, pass *wire.Pass) error {
	stream, _, err := open(ctx, p, pass, emptyFunction)
	if err != nil {
		return err
	}
	_ = stream.CloseSend() // Recv has the error
	for {
		reply, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if len(reply.Results) > 0 {
			return errors.New("it gave a result for no unit")
		}
	}
}

func largeUnit(ctx context.Context, p *client.Process, pass *wire.Pass) error {
	comments := strings.Repeat("  ; "+strings.Repeat("x", 1019)+"\n", 5<<10)
	_, err := ask(ctx, p, pass, "define void @f() {\n"+comments+"  ret void\n}\n")
	return err
}

func unknownPass(ctx context.Context, p *client.Process) error {
	_, err := ask(ctx, p, &wire.Pass{Name: "no-such-pass"}, emptyFunction)
	if status.Code(err) != codes.InvalidArgument {
		return fmt.Errorf("want the status INVALID_ARGUMENT, got %v", status.Code(err))
	}
	return nil
}

func unknownInstruction(ctx context.Context, p *client.Process, pass *wire.Pass) error {
	const module = `define i32 @f(i32 %x) {
  %y = frobnicate i32 %x
  ret i32 %y
}
!llvm.ident = !{!0}
!0 = !{!"clang version 99.0.0"}
`
	result, err := ask(ctx, p, pass, module)
	if err == nil && result.Status == wire.Status_STATUS_CHANGED && !strings.Contains(string(result.Text), "frobnicate") {
		return errors.New("it removed the instruction")
	}
	return err
}
