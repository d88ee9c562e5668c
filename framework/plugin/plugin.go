// Package plugin turns passes into a program that llpass can run:
//
//	func main() { plugin.Serve(Pass) }
//
// Plugins in other languages implement plugin.proto, which lies in this
// package's folder.
package plugin

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/protocol/server"
	"github.com/llpass/llpass/internal/protocol/wire"
)

// Serve answers the host's requests for the given passes, and ends the process
// when the host has finished or died. Passes run on several functions at once.
//
// Nothing may write to standard output before Serve is called. What a pass
// prints afterwards is shown to the user on standard error.
func Serve(passes ...*pass.Pass) {
	served, err := server.NewServer(passes)
	if err != nil {
		fmt.Fprintln(os.Stderr, "plugin.Serve:", err)
		os.Exit(1)
	}
	if os.Getenv(wire.Handshake.MagicCookieKey) != wire.Handshake.MagicCookieValue {
		explain(passes)
		os.Exit(2)
	}
	server.TuneRuntime()
	go exitWithHost()

	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         wire.Plugins(&directOutput{Server: served, stdout: os.Stdout, stderr: os.Stderr}),
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr, DisableTime: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(wire.MaxMessage),
				grpc.ForceServerCodecV2(wire.Codec{}),
				grpc.StaticStreamWindowSize(wire.Window),
				grpc.StaticConnWindowSize(wire.Window),
				grpc.ReadBufferSize(wire.Buffer),
				grpc.WriteBufferSize(wire.Buffer))...)
		},
	})
	exit()
}

// explain is for someone who runs the plugin by hand.
func explain(passes []*pass.Pass) {
	var names []string
	for _, p := range passes {
		names = append(names, p.Name)
	}
	fmt.Fprintf(os.Stderr, "This program is a plugin, which llpass starts by itself:\n\n\tllpass opt -load-pass-plugin=%s -passes='%s' in.ll\n",
		os.Args[0], strings.Join(names, ","))
}

// exitWithHost waits for standard input to close, which it does however the
// host ends, or for the SIGTERM that follows.
func exitWithHost() {
	ended := make(chan os.Signal, 2)
	// With SIGPIPE handled, a handshake written to a dead host cannot kill the
	// process before it has removed its socket.
	signal.Notify(ended, syscall.SIGTERM, syscall.SIGPIPE)
	go func() {
		for <-ended != syscall.SIGTERM {
			continue
		}
		exit()
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	exit()
}

func exit() {
	// The folder is still there only if the host died before it connected.
	if dir := os.Getenv(goplugin.EnvUnixSocketDir); dir != "" {
		sockets, _ := os.ReadDir(dir)
		for _, socket := range sockets {
			if strings.HasPrefix(socket.Name(), "plugin") {
				_ = os.Remove(filepath.Join(dir, socket.Name()))
			}
		}
		_ = os.Remove(dir)
	}
	os.Exit(0)
}

// directOutput undoes go-plugin's redirection of os.Stdout and os.Stderr into
// a gRPC stream, which loses the last words of a process that dies.
type directOutput struct {
	*server.Server
	stdout, stderr *os.File
	once           sync.Once
}

func (d *directOutput) Run(stream wire.Passes_RunServer) error {
	d.once.Do(func() { os.Stdout, os.Stderr = d.stdout, d.stderr })
	return d.Server.Run(stream)
}
