package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"

	"github.com/llpass/llpass/internal/sys/self"
)

var versionCommand = &command{
	name:    "version",
	summary: "Print the version",
	setup: func(*flag.FlagSet) action {
		return func(_ context.Context, in *invocation) error {
			_, err := fmt.Fprintf(in.stdout, "llpass %s (%s, %s/%s)\n", self.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		}
	},
}
