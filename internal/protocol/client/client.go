// Package client starts plugin processes through go-plugin, and makes sure
// that they end.
//
// A plugin's standard input is a pipe that closes when the host dies, however
// that happens. Package proc ends one that does not watch the pipe, and its
// children. The socket is removed as soon as the host has connected.
package client

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A Spec says how to start a plugin.
type Spec struct {
	Command []string
	SHA256  string        // of Command[0]; empty for no check
	Timeout time.Duration // for the handshake and Describe together
	// Childless says that the plugin is known to start no process, and to exit when its input closes.
	Childless bool
}

// A Process is a running plugin that has described itself.
type Process struct {
	*child
	Client      wire.PassesClient
	Description *wire.Description
	conn        *grpc.ClientConn
	onHang      func() // as in [Own]
}

// A StartError says why a plugin did not start.
type StartError struct {
	Reason string // completes a sentence that begins with the plugin's name
	Output string // what it printed
}

func (e *StartError) Error() string { return e.Reason }

// Start runs a plugin and connects to it. The error is a *StartError, or ctx's.
func Start(ctx context.Context, spec Spec) (*Process, error) {
	if o := own.Load(); o.isStartedBy(spec) {
		return o.start(ctx)
	}
	path, err := exec.LookPath(spec.Command[0])
	if err != nil {
		return nil, &StartError{Reason: "cannot be started: " + strings.TrimPrefix(err.Error(), "exec: ")}
	}
	if err := checkSum(path, spec.SHA256); err != nil {
		return nil, &StartError{Reason: err.Error()}
	}
	limited, cancel := proc.WithAwakeTimeout(ctx, spec.Timeout)
	defer cancel()
	socketDir, removeSocket, err := proc.ScratchIn(socketParent())
	if err != nil {
		return nil, &StartError{Reason: "cannot be started: " + err.Error()}
	}
	cmd := proc.Command(context.Background(), path, spec.Command[1:]...)
	cmd.Childless = spec.Childless
	p := &Process{child: newChild(cmd)}
	err = p.connect(limited, socketDir)
	removeSocket()
	if err == nil {
		return p, nil
	}
	late := limited.Err() != nil
	if !late {
		p.AwaitExit(100 * time.Millisecond)
	}
	exited := p.Exited()
	p.Stop()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, &StartError{Reason: p.explain(err, late, exited, spec.Timeout), Output: p.TakeOutput()}
}

func (p *Process) connect(ctx context.Context, socketDir string) error {
	client := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.Plugins(nil),
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     math.MaxInt64, // ctx ends first
		SkipHostEnv:      true,
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketDir},
		SyncStdout:       &p.output,
		SyncStderr:       &p.output,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.MaxMessage), grpc.ForceCodecV2(wire.Codec{})),
			grpc.WithStaticStreamWindowSize(wire.ReplyWindow),
			grpc.WithStaticConnWindowSize(wire.Window),
			grpc.WithReadBufferSize(wire.Buffer),
			grpc.WithWriteBufferSize(wire.Buffer),
			grpc.WithIdleTimeout(0), // with the socket gone there is no second connection
			grpc.WithDisableRetry(),
		},
		RunnerFunc: func(_ hclog.Logger, settings *exec.Cmd, _ string) (runner.Runner, error) {
			// go-plugin's variables, inherited from some other host, would change the handshake.
			inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
				return strings.HasPrefix(v, "PLUGIN_CLIENT_CERT=") || strings.HasPrefix(v, "PLUGIN_MULTIPLEX_GRPC=") || strings.HasPrefix(v, "PLUGIN_UNIX_SOCKET_")
			})
			p.cmd.Env = append(inherited, settings.Env...)
			return pluginRunner{p.child, ctx}, nil
		},
	})
	// A plugin that freezes after its handshake would block the dial.
	defer context.AfterFunc(ctx, p.kill)()
	protocol, err := client.Client()
	if err != nil {
		return err
	}
	p.conn = protocol.(*goplugin.GRPCClient).Conn
	service, err := protocol.Dispense(wire.PluginName)
	if err != nil {
		return err
	}
	p.Client = service.(wire.PassesClient)
	p.Description, err = p.Client.Describe(ctx, &wire.DescribeRequest{})
	return err
}

// explain replaces go-plugin's vague errors by what actually happened.
func (p *Process) explain(err error, late, exited bool, timeout time.Duration) string {
	fields := strings.Split(strings.TrimSpace(p.handshake), "|")
	switch {
	case p.cmd.Process == nil:
		return "cannot be started: " + err.Error()
	case p.output.flooded():
		return floodReason
	case late && p.handshake == "":
		return fmt.Sprintf("made no handshake within %v: is it an llpass plugin? -timeout allows more time", timeout)
	case p.handshake == "":
		return p.Ending() + " before its handshake: is it an llpass plugin?"
	case len(fields) < 5 || fields[0] != "1":
		return fmt.Sprintf("printed %.80q in place of its handshake: it is no llpass plugin, or writes to standard output before it serves", strings.TrimRight(p.handshake, "\r\n"))
	case fields[1] != strconv.Itoa(wire.Version):
		return fmt.Sprintf("speaks protocol version %.20s, but this llpass speaks version %d", fields[1], wire.Version)
	case late:
		return fmt.Sprintf("did not describe itself within %v; -timeout allows more time", timeout)
	case exited:
		return p.Ending() + " before it described itself"
	}
	return "did not describe itself: " + status.Convert(err).Message()
}

// Has reports whether the plugin declared a capability.
func (p *Process) Has(c wire.Capability) bool { return slices.Contains(p.Description.Capabilities, c) }

// Stop kills the process and its children, and waits for the last of its
// output. A plugin holds nothing worth a polite shutdown.
func (p *Process) Stop() {
	p.stop()
	if p.conn != nil {
		_ = p.conn.Close()
	}
}

// StopWithStack is Stop, after asking the plugin to print its stacks if it can.
func (p *Process) StopWithStack() {
	if p.onHang != nil {
		p.onHang()
	}
	if p.Has(wire.Capability_CAPABILITY_STACK_ON_QUIT) && p.cmd.Quit() == nil {
		p.AwaitExit(time.Second)
	}
	p.Stop()
}

func checkSum(path, want string) error {
	if want == "" {
		return nil
	}
	got, err := files.SHA256(path)
	if err != nil {
		return fmt.Errorf("cannot be checked: %w", err)
	}
	if !strings.EqualFold(got, want) {
		return errors.New("has the wrong checksum: the sha256 of " + path + " is " + got + ", not " + want)
	}
	return nil
}

// socketParent returns a folder whose path leaves room for a socket's name and
// does not break the handshake line.
func socketParent() string {
	dir := os.TempDir()
	if info, err := os.Stat(dir); os.PathSeparator == '/' && (err != nil || !info.IsDir() || len(dir) > 40 || strings.ContainsAny(dir, "|\n")) {
		return "/tmp"
	}
	return dir
}
