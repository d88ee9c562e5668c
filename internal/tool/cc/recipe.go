package cc

import (
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
)

// fatObjectsSince is the first clang whose objects can hold both machine code and bitcode.
const fatObjectsSince = 18

// Compile does what a command line of clang would, with the pipeline's steps and
// its recipe. Unless sources must be compiled apart, llpass becomes the compiler.
func (l *Launcher) Compile(ctx context.Context, words []string) error {
	line := parseCommandLine(words)
	store := objectStoreFromEnvironment()
	sources := line.sources()
	chosen := l.Pipeline.ForFile("")
	if len(sources) > 0 && line.compiles() {
		chosen = l.pipelineFor(line.args[sources[0]])
		differ := slices.ContainsFunc(sources[1:], func(i int) bool { return !reflect.DeepEqual(chosen, l.pipelineFor(line.args[i])) })
		switch obstacle := line.obstacleToParting(); {
		case obstacle == "" && (differ || store != nil):
			return l.compileApart(ctx, line, store)
		case differ:
			return fmt.Errorf("the pipeline gives these sources different settings, but with %s they cannot be compiled apart; compile each with -c", obstacle)
		}
	}
	command, err := l.withPipeline(ctx, chosen, words, linkedLater)
	if err != nil {
		return err
	}
	return command.Become(ctx)
}

func (l *Launcher) pipelineFor(source string) pipeline.Pipeline {
	if len(l.Pipeline.Recipe.Files) == 0 {
		return l.Pipeline
	}
	return l.Pipeline.ForFile(files.Absolute(source))
}

// An objectUse says who will link the object that a command makes.
type objectUse bool

const (
	linkedLater objectUse = false // perhaps by a tool that knows no LTO
	linkedByUs  objectUse = true
)

// withPipeline is [Launcher.Clang] for another pipeline, and applies its recipe.
func (l *Launcher) withPipeline(ctx context.Context, p pipeline.Pipeline, words []string, use objectUse) (*Command, error) {
	line := parseCommandLine(words)
	flags := recipeFlags(p.Recipe, line, use)
	if len(flags) > 0 && os.Getenv(bypassVariable) == "" {
		if err := checkRecipe(ctx, p.Recipe, line); err != nil {
			return nil, err
		}
		words = line.followedBy(MayBeUnused(flags)...)
	}
	other := *l
	other.Pipeline = p
	return other.Clang(ctx, words)
}

func checkRecipe(ctx context.Context, r pipeline.Recipe, line *commandLine) error {
	cache, err := openCache()
	if err != nil {
		return err
	}
	c, err := identifyClang(ctx, cache, line.compiler())
	switch {
	case err != nil:
		return err
	case c.major == 0:
		return fmt.Errorf("the pipeline has flags for clang, which %v is not", c)
	case r.LTO != "" && c.major < fatObjectsSince:
		return fmt.Errorf("the pipeline's lto needs clang %d or later, whose objects other tools can link too; %v is clang %d", fatObjectsSince, c, c.major)
	case r.Profile != "" && !files.IsRegular(r.Profile):
		return fmt.Errorf("the pipeline's profile %s is missing; keep it beside the file that names it", r.Profile)
	}
	return nil
}

// recipeFlags returns what a recipe adds to a command line.
func recipeFlags(r pipeline.Recipe, line *commandLine, use objectUse) []string {
	links := line.links()
	if r.IsEmpty() || line.has("-cc1", "-cc1as") || !links && !line.compiles() && !line.has("-E", "-M", "-MM") {
		return nil
	}
	flags := slices.Clone(r.Flags)
	for _, function := range slices.Sorted(maps.Keys(r.Functions)) {
		for _, attribute := range r.Functions[function] {
			flags = append(flags, "-mllvm", "-force-attribute="+function+":"+attribute)
		}
	}
	if r.Profile != "" && !line.hasPrefix("-fprofile-generate", "-fprofile-instr-", "-fprofile-use", "-fprofile-sample-use") {
		// The main of a configure probe does not fit the profile, and a warning would fail it.
		flags = append(flags, "-fprofile-use="+r.Profile, "-mllvm", "-no-pgo-warn-mismatch")
	}
	if r.LTO != "" && (links || line.has("-c") && !line.has("-S", "-emit-llvm")) {
		flags = append(flags, "-flto="+r.LTO)
		switch {
		case links:
			flags = append(flags, "-fuse-ld=lld", "-Wl,--fat-lto-objects")
		case use == linkedLater:
			flags = append(flags, "-ffat-lto-objects")
		}
	}
	if links {
		flags = append(flags, r.LinkFlags...)
	}
	return flags
}
