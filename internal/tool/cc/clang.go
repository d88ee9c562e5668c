package cc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// Clang returns the command that does what a command line of clang would, with
// the pipeline in each compilation. This is where its arguments are put together.
func (l *Launcher) Clang(ctx context.Context, words []string) (*Command, error) {
	command := &Command{Args: words}
	p, err := l.newPlan()
	if err != nil || os.Getenv(bypassVariable) != "" {
		return command, err
	}
	line := parseCommandLine(words)
	hasSteps := len(p.steps()) > 0
	behindCcache := proc.ParentName() == "ccache"
	if !hasSteps && !behindCcache && (l.ConfigFile == "" || !line.writesDependencies() || line.recordsFlags()) {
		return command, nil // else the file is listed all the same, as it may gain steps
	}
	cache, err := openCache()
	if err != nil {
		return nil, err
	}
	if err := p.checkOnce(ctx, cache); err != nil {
		return nil, err
	}
	if line.hasPrefix(pluginFlag + p.stem(cache)) { // as when llpass cc is both the compiler and its launcher
		return command, nil
	}
	if behindCcache { // which then runs the command again, in its own place and uncached
		return nil, errors.New("ccache cannot see a change of pipeline from in front of llpass; write llpass cc ccache COMPILER")
	}
	c, err := identifyClang(ctx, cache, line.compiler())
	if err != nil {
		return nil, err
	}
	if obstacle := obstacleTo(c, line); obstacle != "" {
		if hasSteps {
			err = l.refuse(line, obstacle)
		}
		return command, err
	}

	var flags []string // for the compiler proper
	if hasSteps {
		hook, err := l.hookFor(ctx, cache, *p, c, line)
		if err != nil {
			return nil, err
		}
		flags = append(flags, pluginFlag+hook)
	}
	if line.writesDependencies() {
		dependencies, err := l.dependencyFlags(p, cache)
		if err != nil {
			return nil, err
		}
		flags = append(flags, dependencies...)
	}
	if line.has("-cc1") {
		command.Args = slices.Concat(words, flags)
	} else {
		command.Args = slices.Insert(slices.Clone(words), line.firstArg, throughDriver(flags...)...)
	}
	if p.RemarksFile != "" { // a cached compilation would save none
		command.Env = []string{"CCACHE_RECACHE=1"}
	}
	if entry := line.databaseEntry(); entry != "" {
		command.tidy = func() error { return tidyDatabaseEntry(entry) }
	}
	return command, nil
}

// hookFor returns the path of the hook that runs a checked plan under one command line.
func (l *Launcher) hookFor(ctx context.Context, cache cache, p plan, c *compiler, line *commandLine) (string, error) {
	if line.optimises() {
		for _, caveat := range l.Caveats {
			warn(l.Stderr, "%s", caveat)
		}
	}
	if l.Named && line.compiles() && line.has("-disable-llvm-passes", "-disable-llvm-optzns") {
		warn(l.Stderr, "-disable-llvm-passes turns the pipeline off too")
	}
	checked := p.stem(cache)
	if line.instruments() {
		p.followInstrumentation()
	}
	p.FlagsAreKept = line.recordsFlags()
	if err := p.fitTo(ctx, cache, c); err != nil {
		return "", err
	}
	return p.install(checked + "-" + digest(p))
}

// obstacleTo says why a command cannot run the hook, if that is plain without trying.
func obstacleTo(c *compiler, line *commandLine) string {
	switch {
	case c.major == 0:
		return fmt.Sprintf("%v is not clang", c)
	case line.has("-cc1as"):
		return "the assembler has no optimiser"
	case c.major == oldestLLVM && line.has("-flegacy-pass-manager", "-fno-experimental-new-pass-manager"):
		return "the legacy pass manager runs no pass plugin"
	}
	return ""
}

// refuse makes an obstacle an error if the user has chosen steps.
func (l *Launcher) refuse(line *commandLine, obstacle string) error {
	switch {
	case !line.compiles():
	case !l.Stock:
		return fmt.Errorf("%s, so the pipeline cannot run; compile with clang, or choose -pipeline=none", obstacle)
	case line.optimises():
		warn(l.Stderr, "%s, so the pipeline does not run", obstacle)
	}
	return nil
}

const (
	pluginFlag     = "-fpass-plugin="
	dependencyFlag = "-fdepfile-entry="
)

// MayBeUnused keeps clang from warning of flags that a command which only compiles
// or only links has no use for. -Werror would make that fatal.
func MayBeUnused(flags []string) []string {
	return slices.Concat([]string{"--start-no-unused-arguments"}, flags, []string{"--end-no-unused-arguments"})
}

// throughDriver passes flags on in all the driver's modes.
func throughDriver(flags ...string) []string {
	var words []string
	for _, flag := range flags {
		words = append(words, "-Xclang", flag)
	}
	return MayBeUnused(words)
}

// ownFlags matches what clang records of our flags, given patterns for the gap between words and for a word.
func ownFlags(gap, word string) *regexp.Regexp {
	return regexp.MustCompile(gap + "-Xclang" + gap + "(?:" + pluginFlag + word + `/llpass-[0-9a-f-]+\.so|` + dependencyFlag + word + ")")
}

// dependencyFlags make a dependency file list the pipeline's files beside the headers.
func (l *Launcher) dependencyFlags(p *plan, cache cache) ([]string, error) {
	paths := p.programs()
	if l.ConfigFile != "" {
		paths = append(paths, files.Absolute(l.ConfigFile))
	}
	var flags []string
	for _, path := range paths {
		if confusesMake(path) { // which follows a link to see the time of a file
			alias := cache.path("dependency-" + digest(path))
			if err := link(path, alias); err != nil {
				return nil, err
			}
			path = alias
		}
		if !confusesMake(path) {
			flags = append(flags, dependencyFlag+path)
		}
	}
	return flags, nil
}

// confusesMake reports whether a path has a character that is special to make or ninja, and that clang does not escape.
func confusesMake(path string) bool {
	return strings.ContainsAny(filepath.ToSlash(path), ":;=%|*?[]()<>&^`'\"\\\t\r\n")
}

// tidyDatabaseEntry makes the command in a file of -MJ the user's own.
func tidyDatabaseEntry(path string) error {
	if !files.IsRegular(path) {
		return nil
	}
	entry, err := files.Read(path, maxSideFile)
	if err != nil {
		return err
	}
	return files.WriteBytes(path, ownFlags(`", "`, `(?:\\.|[^"])*`).ReplaceAll(entry, nil))
}
