package tune

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
)

// An edit changes steps in place. It holds its places as fractions, so one that
// helped one pipeline can be tried on the next.
type edit func(steps *[]pipeline.Step)

// apply returns an edited copy of steps.
func (e edit) apply(steps []pipeline.Step) []pipeline.Step {
	steps = cloneSteps(steps)
	e(&steps)
	return withoutEmptyRepeats(steps)
}

func cloneSteps(steps []pipeline.Step) []pipeline.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Options, steps[i].Repeat = maps.Clone(steps[i].Options), cloneSteps(steps[i].Repeat)
	}
	return steps
}

func withoutEmptyRepeats(steps []pipeline.Step) []pipeline.Step {
	for i := range steps {
		steps[i].Repeat = withoutEmptyRepeats(steps[i].Repeat)
	}
	return slices.DeleteFunc(steps, func(s pipeline.Step) bool { return s.Pass == "" && s.LLVM == "" && len(s.Repeat) == 0 })
}

// A place is a step, in the pipeline itself or in one of its repeats.
type place struct {
	list  *[]pipeline.Step
	index int
}

func (p place) step() *pipeline.Step { return &(*p.list)[p.index] }

func (p place) remove() pipeline.Step {
	step := *p.step()
	*p.list = slices.Delete(*p.list, p.index, p.index+1)
	return step
}

// places lists the steps, each repeat just before what it holds.
func places(steps *[]pipeline.Step) []place {
	var all []place
	for i := range *steps {
		all = append(append(all, place{steps, i}), places(&(*steps)[i].Repeat)...)
	}
	return all
}

func at[T any](fraction float64, list []T) T { return list[int(fraction*float64(len(list)))] }

// insert puts steps into the outermost list.
func insert(steps *[]pipeline.Step, fraction float64, added ...pipeline.Step) {
	*steps = slices.Insert(*steps, int(fraction*float64(len(*steps)+1)), cloneSteps(added)...)
}

// An editor invents edits.
type editor struct {
	*rand.Rand
	pool   []pipeline.Step          // that may be added
	byName map[string]host.PassInfo // the passes whose options may change; aliases too
}

func newEditor(seed uint64, pool []pipeline.Step, passes []host.PassInfo) *editor {
	e := &editor{Rand: rand.New(rand.NewPCG(seed, 0)), pool: pool, byName: map[string]host.PassInfo{}}
	for _, p := range passes {
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			e.byName[name] = p
		}
	}
	return e
}

// invent returns a random edit that suits the steps.
func (e *editor) invent(steps []pipeline.Step) edit {
	all, from, to := places(&steps), e.Float64(), e.Float64()
	if e.IntN(3) == 0 {
		to = 0.999 // most passes are best on code that the others have cleaned
	}
	switch n := e.IntN(20); {
	case n < 5 || len(all) == 0:
		added := e.newSteps(all)
		return func(steps *[]pipeline.Step) { insert(steps, to, added...) }
	case n < 8: // run a stretch of the pipeline once more
		first := e.IntN(len(steps))
		added := steps[first : first+1+e.IntN(min(4, len(steps)-first))]
		return func(steps *[]pipeline.Step) { insert(steps, to, added...) }
	case n < 10:
		return onStep(from, func(_ *[]pipeline.Step, p place) { p.remove() })
	case n < 13:
		return onStep(from, func(steps *[]pipeline.Step, p place) { insert(steps, to, p.remove()) })
	case n < 14: // add to a repeat, most likely
		added := at(e.Float64(), e.pool)
		return onStep(from, func(_ *[]pipeline.Step, p place) {
			*p.list = slices.Insert(*p.list, p.index, cloneSteps([]pipeline.Step{added})...)
		})
	}
	return e.changeOption(all, from)
}

func onStep(fraction float64, change func(*[]pipeline.Step, place)) edit {
	return func(steps *[]pipeline.Step) {
		if all := places(steps); len(all) > 0 {
			change(steps, at(fraction, all))
		}
	}
}

// newSteps returns one or two passes, often with one of the pipeline's own steps to clean up after them.
func (e *editor) newSteps(all []place) []pipeline.Step {
	var added []pipeline.Step
	for range 1 + e.IntN(2) {
		added = append(added, at(e.Float64(), e.pool))
	}
	repeats := slices.DeleteFunc(slices.Clone(all), func(p place) bool { return p.step().Repeat == nil })
	if len(repeats) > 0 && e.IntN(2) == 0 {
		added = append(added, *at(e.Float64(), repeats).step())
	}
	return added
}

// changeOption returns an edit that sets an option on one step, or on every step of its pass.
func (e *editor) changeOption(all []place, fraction float64) edit {
	type knob struct {
		step   *pipeline.Step
		option host.OptionInfo
	}
	var knobs []knob
	for _, p := range all {
		for _, o := range e.byName[p.step().Pass].Options {
			if o.Tunable && o.Kind != "string" { // a plugin does not say which texts it takes
				knobs = append(knobs, knob{p.step(), o})
			}
		}
	}
	if len(knobs) == 0 {
		return func(*[]pipeline.Step) {}
	}
	k := at(e.Float64(), knobs)
	name, value, everywhere := e.byName[k.step.Pass].Name, e.otherValue(k.option, k.step.Options), e.IntN(2) == 0
	return func(steps *[]pipeline.Step) {
		chosen := slices.DeleteFunc(places(steps), func(p place) bool { return e.byName[p.step().Pass].Name != name })
		if len(chosen) > 0 && !everywhere {
			chosen = []place{at(fraction, chosen)}
		}
		for _, p := range chosen {
			setOption(p.step(), k.option, value)
		}
	}
}

// otherValue returns a value near the one that an option has.
func (e *editor) otherValue(o host.OptionInfo, options map[string]string) string {
	current, ok := options[o.Name]
	if !ok {
		current = o.Default
	}
	if o.Kind == "bool" {
		isOn := current == "true" && options["no-"+o.Name] != "true"
		return strconv.FormatBool(!isOn)
	}
	const largest = 1 << 20
	n, _ := strconv.Atoi(current) // the host has checked it
	n = min(max(n, 0), largest)
	return strconv.Itoa(at(e.Float64(), []int{0, n / 2, n + 1, 2*n + 1, 4*n + 4}))
}

func setOption(step *pipeline.Step, o host.OptionInfo, value string) {
	delete(step.Options, "no-"+o.Name)
	delete(step.Options, o.Name)
	if value == o.Default {
		return
	}
	if step.Options == nil {
		step.Options = map[string]string{}
	}
	step.Options[o.Name] = value
}
