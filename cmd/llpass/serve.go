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
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/proc/early"
	"github.com/llpass/llpass/internal/tool/bundled"
)

const serveName, servePipeName = "serve", early.Plugin

// serveCommand is how another host starts the llpass binary as the plugin of the bundled passes.
var serveCommand = &command{
	name:    serveName,
	summary: "Serve the bundled passes to a host, as a plugin",
	hidden:  true,
	setup: func(*flag.FlagSet) action {
		return func(context.Context, *invocation) error {
			plugin.Serve(bundled.Passes()...)
			return nil
		}
	},
}

// servePipeCommand is how llpass starts itself for that.
var servePipeCommand = &command{
	name:    servePipeName,
	summary: "Serve the bundled passes to llpass itself, on standard input and output",
	hidden:  true,
	setup: func(*flag.FlagSet) action {
		return func(context.Context, *invocation) error { return server.ServePipe(bundled.Passes()) }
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
	client.SetOwn(&client.Own{Command: command, PipeArgs: []string{servePipeName}, Server: served})
	return command, nil
})

// adoptEarlyPlugin takes charge of the bundled plugin, if that has been started already.
// After an error the plugin ends with its input, and the host starts another.
func adoptEarlyPlugin() {
	p := early.Started
	if p == nil {
		return
	}
	if _, err := bundledCommand(); err != nil {
		return
	}
	if cmd, err := proc.Adopt(p.PID); err == nil {
		client.Adopt(cmd, os.NewFile(p.Stdin, "requests"), os.NewFile(p.Stdout, "replies"), os.NewFile(p.Stderr, "messages"))
	}
}
