package main

import (
	"context"
	"flag"

	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/internal/tool/bundled"
)

// serveCommand is how the host starts its own binary as the plugin of the bundled passes.
var serveCommand = &command{
	name:    "serve",
	summary: "Serve the bundled passes to a host, as a plugin",
	hidden:  true,
	setup: func(*flag.FlagSet) action {
		return func(context.Context, *invocation) error {
			plugin.Serve(bundled.Passes()...)
			return nil
		}
	},
}
