package tune

import (
	"cmp"
	"maps"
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
	to.Middle = p.steps
	for _, same := range p.byChoice() {
		first := same[0]
		// Under LTO the linker optimises again, and generates the code.
		atLink := to.Recipe.LTO != "" && !first.profile
		to.Recipe.LinkFlags = slices.Concat(to.Recipe.LinkFlags, first.linkerFlags(atLink))
		settings := settingsOf(same)
		if atLink && first.late {
			settings.Flags = nil
		}
		switch {
		case first.file == "":
			to.Recipe.Flags = slices.Concat(to.Recipe.Flags, settings.Flags)
			to.Middle = slices.Concat(to.Middle, settings.Middle)
			to.After = slices.Concat(to.After, settings.After)
		case len(settings.Flags)+len(settings.Functions)+len(settings.Middle)+len(settings.After) > 0:
			to.Recipe.Files = append(slices.Clip(to.Recipe.Files), settings)
		}
	}
	to.Steps = slices.Concat(to.Before, to.Middle, to.After)
	return withExplicitMiddle(to)
}

// byChoice groups the picks. Their order does not depend on how the plan came
// about, so that a file with the same picks has the same command line.
func (p plan) byChoice() [][]pick {
	groups := map[string][]pick{}
	for _, picked := range p.picks {
		key := picked.name + " " + picked.function
		groups[key] = append(groups[key], picked)
	}
	var ordered [][]pick
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		ordered = append(ordered, groups[key])
	}
	return ordered
}

// withExplicitMiddle keeps a build from running Steps in place of a Middle that has become empty.
func withExplicitMiddle(p pipeline.Pipeline) pipeline.Pipeline {
	if p.Middle == nil {
		p.Middle = []pipeline.Step{}
	}
	return p
}

// settingsOf returns what picks of one choice, for one function or none, give their files.
func settingsOf(same []pick) pipeline.FileSettings {
	p := same[0]
	s := pipeline.FileSettings{Flags: p.flags, Middle: p.limit(p.middle), After: p.limit(p.after)}
	if p.attribute != "" {
		s.Functions = map[string][]string{p.function: {p.attribute}}
	}
	literally := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, picked := range same {
		s.Match = append(s.Match, literally.Replace(picked.file))
	}
	return s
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
