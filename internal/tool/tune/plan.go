package tune

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
)

// A plan is what one trial builds: the tuned steps, and the choices made beside them.
type plan struct {
	steps []pipeline.Step
	picks []pick
}

// A pick is a choice made for the whole build, for a file, or for a function in a file.
type pick struct {
	*choice
	file, function string
	change         float64 // of the objective when the pick was tried, where -0.01 is a gain of 1%
}

func (p pick) String() string {
	if p.function != "" {
		return p.name + "@" + p.file + ":" + p.function
	}
	return strings.TrimSuffix(p.name+"@"+p.file, "@")
}

// with returns the plan with more picks. Each replaces one of its group for the same place.
func (p plan) with(more ...pick) plan {
	p.picks = slices.Clone(p.picks)
	for _, added := range more {
		p.picks = slices.DeleteFunc(p.picks, added.excludes)
		p.picks = append(p.picks, added)
	}
	return p
}

func (p pick) excludes(other pick) bool {
	return p.group == other.group && p.file == other.file && p.function == other.function
}

// trial returns a trial that names the plan, and is not measured yet.
func (p plan) trial() Trial {
	picks := slices.Clone(p.picks)
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(a.file, b.file) })
	var names []string
	for _, picked := range picks {
		names = append(names, picked.String())
	}
	return Trial{Steps: pipeline.Format(p.steps), Choices: strings.Join(names, " ")}
}

func (p plan) needsProfile() bool {
	return slices.ContainsFunc(p.picks, func(picked pick) bool { return picked.profile })
}

// applyTo returns a pipeline in build stages with the plan's picks added. The
// profile, if it needs one, is left to the caller.
func (p plan) applyTo(to pipeline.Pipeline) pipeline.Pipeline {
	for _, picked := range p.picks {
		to.Recipe.LTO = cmp.Or(picked.lto, to.Recipe.LTO)
	}
	settings := map[string]*pipeline.FileSettings{"": {}} // by file; "" is for all
	linked := map[*choice]bool{}
	for _, picked := range p.picks {
		if settings[picked.file] == nil {
			settings[picked.file] = &pipeline.FileSettings{}
		}
		// Under LTO the linker optimises again, and generates the code.
		atLink := to.Recipe.LTO != "" && !picked.profile
		picked.addTo(settings[picked.file], atLink && picked.late)
		if !linked[picked.choice] {
			linked[picked.choice] = true
			to.Recipe.LinkFlags = slices.Concat(to.Recipe.LinkFlags, picked.linkerFlags(atLink))
		}
	}

	all := settings[""]
	delete(settings, "")
	to.Recipe.Flags = slices.Concat(to.Recipe.Flags, all.Flags)
	to.Middle = slices.Concat(p.steps, all.Middle)
	to.After = slices.Concat(to.After, all.After)
	to.Steps = slices.Concat(to.Before, to.Middle, to.After)
	to.Recipe.Files = slices.Concat(to.Recipe.Files, shareSettings(settings))
	return withExplicitMiddle(to)
}

// withExplicitMiddle keeps a build from running Steps in place of a Middle that has become empty.
func withExplicitMiddle(p pipeline.Pipeline) pipeline.Pipeline {
	if p.Middle == nil {
		p.Middle = []pipeline.Step{}
	}
	return p
}

func (p pick) addTo(s *pipeline.FileSettings, withoutFlags bool) {
	if !withoutFlags {
		s.Flags = append(s.Flags, p.flags...)
	}
	if p.attribute != "" {
		if s.Functions == nil {
			s.Functions = map[string][]string{}
		}
		s.Functions[p.function] = append(s.Functions[p.function], p.attribute)
	}
	s.Middle = append(s.Middle, p.limit(p.middle)...)
	s.After = append(s.After, p.limit(p.after)...)
}

// limit confines steps to the pick's function, if it has one.
func (p pick) limit(steps []pipeline.Step) []pipeline.Step {
	steps = cloneSteps(steps)
	for i := range steps {
		if p.function != "" {
			steps[i].Functions = "^" + regexp.QuoteMeta(p.function) + "$"
		}
	}
	return steps
}

// linkerFlags returns the choice's flags for linking, and with knobs its options for LLVM too.
func (c *choice) linkerFlags(knobs bool) []string {
	flags := slices.Clone(c.linkFlags)
	for i := 1; knobs && i < len(c.flags); i++ {
		if c.flags[i-1] == "-mllvm" {
			flags = append(flags, "-Wl,-mllvm,"+c.flags[i])
		}
	}
	return flags
}

// shareSettings lists each distinct set of settings once, with all the files that have it.
func shareSettings(byFile map[string]*pipeline.FileSettings) []pipeline.FileSettings {
	var shared []pipeline.FileSettings
	literally := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		settings := *byFile[file]
		if reflect.ValueOf(settings).IsZero() {
			continue
		}
		i := slices.IndexFunc(shared, func(s pipeline.FileSettings) bool {
			s.Match = nil
			return reflect.DeepEqual(s, settings)
		})
		if i < 0 {
			i = len(shared)
			shared = append(shared, settings)
		}
		shared[i].Match = append(shared[i].Match, literally.Replace(file))
	}
	return shared
}
