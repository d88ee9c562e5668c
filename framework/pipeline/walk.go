package pipeline

import (
	"iter"
	"strings"
)

// Walk yields each step, a repeat just before what it holds. It does not follow
// references to other pipelines: see [Config.Expand].
func Walk(steps []Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(steps, yield) }
}

func walk(steps []Step, yield func(*Step) bool) bool {
	for i := range steps {
		if !yield(&steps[i]) || !walk(steps[i].Repeat, yield) {
			return false
		}
	}
	return true
}

// OptionName returns the option that a key of [Step.Options] sets. The key
// "no-x" negates x, unless the pass declares an option of that very name.
func OptionName(key string, declared func(name string) bool) (name string, negated bool) {
	if declared(key) {
		return key, false
	}
	return strings.CutPrefix(key, "no-")
}
