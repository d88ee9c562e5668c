package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"sync"

	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/internal/protocol/client"
	"github.com/llpass/llpass/internal/protocol/server"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/tool/bundled"
)

const serveName = "serve"

// serveCommand is how a host starts the llpass binary as the plugin of the bundled passes.
var serveCommand = &command{
	name:    serveName,
	summary: "Serve the bundled passes to a host, as a plugin",
	hidden:  true,
	setup: func(fs *flag.FlagSet) action {
		pipe := fs.Bool(wire.PipeFlag, false, "serve llpass itself, on standard input and output")
		return func(_ context.Context, in *invocation) error {
			if !*pipe {
				plugin.Serve(bundled.Passes()...)
			}
			served, err := server.NewServer(bundled.Passes())
			if err != nil {
				return err
			}
			server.TuneRuntime()
			os.Stdout = os.Stderr // for what a pass prints
			served.ServePipe(in.stdin, in.stdout)
			return nil
		}
	},
}

// bundledCommand returns the command line of the bundled plugin, and tells the client that this program is it.
var bundledCommand = sync.OnceValues(func() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the llpass binary, which serves the bundled passes: %w", err)
	}
	served, err := server.NewServer(bundled.Passes())
	if err != nil {
		return nil, err
	}
	command := []string{self, serveName}
	client.SetOwn(&client.Own{Command: command, Server: served})
	return command, nil
})

// startBundledAhead starts the plugin, which takes longer than all that comes before its work.
func startBundledAhead() {
	if _, err := bundledCommand(); err == nil { // else it is reported when it matters
		client.StartAhead()
	}
}
