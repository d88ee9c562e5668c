package cc

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

// Clang returns the command that does what a command line of clang would, with
// the pipeline in each compilation. This is where its arguments are put together.
func (l *Launcher) Clang(ctx context.Context, words []string) (*Command, error) {
	command := &Command{Args: words}
	p, err := l.newPlan()
	if err != nil || len(p.steps()) == 0 || os.Getenv(bypassVariable) != "" {
		return command, err
	}
	cache, err := openCache()
	if err != nil {
		return nil, err
	}
	if err := p.checkOnce(ctx, cache); err != nil {
		return nil, err
	}
	line := parseCommandLine(words)
	checked := p.stem(cache)
	if line.hasPrefix(pluginFlag + checked) { // as when llpass cc is both the compiler and its launcher
		return command, nil
	}
	c, err := identifyClang(ctx, cache, line.compiler())
	if err != nil {
		return nil, err
	}
	if obstacle := obstacleTo(c, line); obstacle != "" {
		return command, l.refuse(line, obstacle)
	}
	if line.optimises() {
		for _, caveat := range l.Caveats {
			warn(l.Stderr, "%s", caveat)
		}
	}
	if l.Named && line.compiles() && line.has("-disable-llvm-passes", "-disable-llvm-optzns") {
		warn(l.Stderr, "-disable-llvm-passes turns the pipeline off too")
	}

	if line.instruments() {
		p.followInstrumentation()
	}
	p.FlagsAreKept = line.recordsFlags()
	if err := p.fitTo(ctx, cache, c); err != nil {
		return nil, err
	}
	hook, err := p.install(checked + "-" + digest(*p))
	if err != nil {
		return nil, err
	}
	var dependencies []string
	if line.writesDependencies() {
		dependencies, err = l.dependencies(p, cache)
		if err != nil {
			return nil, err
		}
	}

	if line.has("-cc1") {
		command.Args = append(slices.Clip(words), pluginFlag+hook)
	} else {
		command.Args = slices.Insert(slices.Clone(words), line.firstArg, clangFlags(hook, dependencies)...)
	}
	if p.RemarksFile != "" { // a cached compilation would save none
		command.Env = []string{"CCACHE_RECACHE=1"}
	}
	if entry := line.databaseEntry(); entry != "" {
		command.tidy = func() error { return tidyDatabaseEntry(entry) }
	}
	return command, nil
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
	startFlags     = "--start-no-unused-arguments"
	endFlags       = "--end-no-unused-arguments"
	pluginFlag     = "-fpass-plugin="
	dependencyFlag = "-fdepfile-entry="
)

// clangFlags returns flags that the driver takes in all its modes, with no warning when a command only links.
func clangFlags(hook string, dependencies []string) []string {
	flags := []string{startFlags, "-Xclang", pluginFlag + hook}
	for _, path := range dependencies {
		flags = append(flags, "-Xclang", dependencyFlag+path)
	}
	return append(flags, endFlags)
}

// ownFlags matches what clang records of clangFlags, given patterns for the gap between words and for a word.
func ownFlags(gap, word string) *regexp.Regexp {
	xclang := gap + "-Xclang" + gap
	return regexp.MustCompile(xclang + pluginFlag + word + `/llpass-[0-9a-f-]+\.so(?:` + xclang + dependencyFlag + word + ")*")
}

// dependencies returns the files that a dependency file should list beside the headers.
func (l *Launcher) dependencies(p *plan, cache cache) ([]string, error) {
	paths := p.programs()
	if l.ConfigFile != "" {
		paths = append(paths, absolute(l.ConfigFile))
	}
	var listed []string
	for _, path := range paths {
		if confusesMake(path) { // which follows a link to see the time of a file
			alias := cache.path("dependency-" + digest(path))
			if err := link(path, alias); err != nil {
				return nil, err
			}
			path = alias
		}
		if !confusesMake(path) {
			listed = append(listed, path)
		}
	}
	return listed, nil
}

// confusesMake reports whether a path has a character that is special to make or ninja, and that clang does not escape.
func confusesMake(path string) bool {
	return strings.ContainsAny(filepath.ToSlash(path), ":;=%|*?[]()<>&^`'\"\\\t\r\n")
}

// tidyDatabaseEntry makes the command in a file of -MJ the user's own.
func tidyDatabaseEntry(path string) error {
	if !isFile(path) {
		return nil
	}
	entry, err := files.Read(path, maxSideFile)
	if err != nil {
		return err
	}
	return files.WriteBytes(path, ownFlags(`", "`, `(?:\\.|[^"])*`).ReplaceAll(entry, nil))
}
