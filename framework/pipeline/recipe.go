package pipeline

import (
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A Recipe is what llpass cc adds to a compiler's command line, beside a
// pipeline's steps. A pipeline that includes another does not take its recipe.
type Recipe struct {
	// Flags follow the command's own, so they win. LinkFlags are added only when it links.
	Flags, LinkFlags []string
	// LTO is "full" or "thin" for link-time optimisation, or else empty.
	LTO string
	// Profile is the path of a profile that llvm-profdata has merged, or else empty.
	Profile string
	// Functions gives attributes, such as noinline, to functions by their symbols' names.
	Functions map[string][]string
	// Files holds further settings for some source files. All that match a file apply, in order.
	Files []FileSettings
}

// FileSettings are added to a pipeline for the source files that they match.
type FileSettings struct {
	// Match holds patterns, as for [path.Match], of the last elements of a file's path.
	Match     []string
	Flags     []string
	Functions map[string][]string
	// Middle and After follow the steps that the pipeline runs at those stages.
	Middle, After []Step
}

// IsEmpty reports whether the recipe leaves a command line as it is.
func (r Recipe) IsEmpty() bool { return reflect.ValueOf(r).IsZero() }

// ForFile returns the pipeline that a source file gets, which has no Files.
func (p Pipeline) ForFile(source string) Pipeline {
	all := p.Recipe.Files
	p.Recipe.Files = nil
	for _, settings := range all {
		if !slices.ContainsFunc(settings.Match, func(pattern string) bool { return matchesEnd(pattern, source) }) {
			continue
		}
		p.Recipe.Flags = slices.Concat(p.Recipe.Flags, settings.Flags)
		if len(settings.Functions) > 0 {
			merged := map[string][]string{}
			maps.Copy(merged, p.Recipe.Functions)
			for name, attributes := range settings.Functions {
				merged[name] = slices.Concat(merged[name], attributes)
			}
			p.Recipe.Functions = merged
		}
		if len(settings.Middle)+len(settings.After) > 0 {
			before, middle, after := p.Stages()
			p.Steps, p.Before = nil, before
			p.Middle = slices.Concat(middle, settings.Middle)
			p.After = slices.Concat(after, settings.After)
		}
	}
	return p
}

// matchesEnd reports whether pattern matches as many of source's last elements as it has itself.
func matchesEnd(pattern, source string) bool {
	elements := strings.Split(filepath.ToSlash(source), "/")
	first := max(0, len(elements)-1-strings.Count(pattern, "/"))
	matches, _ := path.Match(pattern, strings.Join(elements[first:], "/")) // the decoder has checked the pattern
	return matches
}

// BuildSteps returns every step that a build may run, whichever files it has.
func (p Pipeline) BuildSteps() []Step {
	steps := slices.Concat(p.Stages())
	for _, settings := range p.Recipe.Files {
		steps = slices.Concat(steps, settings.Middle, settings.After)
	}
	return steps
}
