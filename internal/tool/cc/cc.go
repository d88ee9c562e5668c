// Package cc runs a pipeline inside a build by clang or by cargo.
//
// A launcher adds one pass plugin, the hook, to the compiler's command line and
// becomes the compiler. The hook starts llpass again, which serves the stages:
//
//	llpass cc => clang + hook <-> llpass stage <-> plugins
//
// What to run is a plan, saved in the user's cache. The name of the hook's file
// holds the plan's digest, as compiler caches see nothing else of it.
package cc

import (
	"fmt"
	"io"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// A Launcher makes compilers run a pipeline.
type Launcher struct {
	// Llpass is the absolute path of the llpass binary.
	Llpass   string
	Pipeline pipeline.Pipeline
	// Host's Config holds the pipelines that steps name, and the plugins.
	Host host.Options
	// ConfigFile is the user's file of pipelines, if any.
	ConfigFile string
	// Named says that the command line chose the pipeline, and Stock that nobody did.
	Named, Stock bool

	// Inspect, if set, says what to show of the passes' work.
	Inspect *inspect.Settings
	// AlwaysReplace hands the module back to the compiler even when no step changed it.
	AlwaysReplace bool
	// Caveats are warnings for whoever expects the pipeline to run, which a configure probe does not.
	Caveats []string
	Stderr  io.Writer
}

func warn(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "llpass: warning: "+format+"\n", args...)
}
