package bundled

import (
	"slices"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/plugins/flatten"
	"github.com/llpass/llpass/plugins/loopnest"
)

// MaxLoopDepth is the most that [LoopDepth] returns.
const MaxLoopDepth = 2

// LoopDepth returns how deeply a function's loops must nest for the bundled pass with
// this name or alias to do anything. It is 0 if the pass needs no loop, or there is no such pass.
func LoopDepth(name string) int {
	passes := Passes()
	i := slices.IndexFunc(passes, func(p *pass.Pass) bool { return p.Name == name || slices.Contains(p.Aliases, name) })
	switch {
	case i < 0:
		return 0
	case passes[i] == flatten.Pass || passes[i] == loopnest.Pass:
		return MaxLoopDepth
	case passes[i].LoopsOnly:
		return 1
	}
	return 0
}
