package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
)

// releaseVersion is set by the linker in a release archive.
var releaseVersion string

var versionCommand = &command{
	name:    "version",
	summary: "Print the version",
	setup: func(*flag.FlagSet) action {
		return func(_ context.Context, in *invocation) error {
			_, err := fmt.Fprintf(in.stdout, "llpass %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		}
	},
}

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
