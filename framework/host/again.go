package host

import (
	"context"
	"os/exec"
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
)

// Flags returns the flags with which the llpass command runs the same plugins
// in the same way. They leave out Config and ReproducerDir.
func (o Options) Flags() []string {
	var flags []string
	add := func(given bool, flag string) {
		if given {
			flags = append(flags, flag)
		}
	}
	for _, plugin := range o.Plugins {
		if files.IsRegular(plugin) { // and no name on PATH
			plugin = files.Absolute(plugin)
		}
		flags = append(flags, "-load-pass-plugin="+plugin)
	}
	add(o.Bundled == nil, "-bundled=false")
	add(o.Jobs != 0, "-j="+strconv.Itoa(o.Jobs))
	add(o.Timeout != 0, "-timeout="+o.Timeout.String())
	add(o.Isolate, "-isolate")
	add(o.Strict, "-strict")
	add(o.SkipFailures, "-on-failure=skip")
	add(o.VerifyEach, "-verify-each")
	return flags
}

// Programs returns the files whose contents decide what the steps do: the
// plugins that serve them, and those of their arguments that are files, as a script is.
func (h *Host) Programs(ctx context.Context, steps []pipeline.Step) ([]string, error) {
	var programs []string
	for step := range pipeline.Walk(steps) {
		if step.Pass == "" {
			continue
		}
		info, err := h.Lookup(ctx, step.Pass)
		if err != nil {
			return nil, err
		}
		if len(info.Command) == 0 { // the host runs it
			continue
		}
		if path, err := exec.LookPath(info.Command[0]); err == nil {
			programs = append(programs, files.Absolute(path))
		}
		for _, arg := range info.Command[1:] {
			if files.IsRegular(arg) {
				programs = append(programs, files.Absolute(arg))
			}
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs), nil
}
