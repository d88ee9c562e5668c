package cc

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

// obstacleToParting returns an argument with which a command for each source would do something else, or "".
func (c *commandLine) obstacleToParting() string {
	// When a command links too, what it writes beside the objects is named after its output.
	sideFiles := []string{"-M", "-Wp,-M", "-x", "--coverage", "-ftest-coverage", "-fprofile-arcs", "-gsplit-dwarf", "-save-temps", "-ftime-trace", "-fsave-optimization-record", "-fstack-usage"}
	links := c.links()
	for _, arg := range c.args {
		isSideFile := slices.ContainsFunc(sideFiles, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
		if arg == "-" || arg == "--" || arg == "-cc1" || links && isSideFile {
			return arg
		}
	}
	if !links && len(c.sources()) != len(c.inputs()) {
		return "inputs that are no sources"
	}
	return ""
}

// compileApart runs a command for each source, with that file's settings, and then links if the line does.
func (l *Launcher) compileApart(ctx context.Context, line *commandLine, store *objectStore) error {
	sources, links := line.sources(), line.links()
	dir, remove, err := proc.Scratch()
	if err != nil {
		return err
	}
	defer remove()

	jobs := 1 // whoever started the command counts it as one job
	if store != nil {
		jobs = l.Host.Jobs
	}
	linkArgs := slices.Clone(line.args)
	err = proc.Each(ctx, jobs, len(sources), func(n int) error {
		source := line.args[sources[n]]
		words, use := line.withOnly(sources[n]), linkedLater
		if links {
			object := filepath.Join(dir, fmt.Sprintf("%s-%d.o", filepath.Base(source), n))
			linkArgs[sources[n]] = object
			words, use = append(words, "-Qunused-arguments", "-c", "-o", object), linkedByUs
		}
		p := l.pipelineFor(source)
		compile := func() error {
			command, err := l.withPipeline(ctx, p, words, use)
			if err != nil {
				return err
			}
			return command.Run(ctx)
		}
		if store == nil {
			return compile()
		}
		return store.reuseOr(ctx, compile, parseCommandLine(words), p, use)
	})
	if err != nil || !links {
		return err
	}
	words := slices.Concat(line.words[:line.firstArg], linkArgs, []string{"-Qunused-arguments"})
	command, err := l.withPipeline(ctx, l.Pipeline.ForFile(""), words, linkedByUs)
	if err != nil {
		return err
	}
	return command.Run(ctx)
}

// withOnly returns the command without whatever else it compiles than the source at a place in args.
func (c *commandLine) withOnly(source int) []string {
	isDropped := map[int]bool{}
	for _, i := range c.inputs() {
		isDropped[i] = i != source && (isSource(c.args[i]) || slices.Contains([]string{".s", ".S", ".sx", ".bc"}, filepath.Ext(c.args[i])))
	}
	words := slices.Clone(c.words[:c.firstArg])
	for i, arg := range c.args {
		if !isDropped[i] {
			words = append(words, arg)
		}
	}
	return words
}
