package cc

import (
	"reflect"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/bundled"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// loopDepthFor returns how deeply a module's loops must nest for a stage to have any
// effect, or 0 if it needs none. The hook keeps any other module to itself, and may
// run a stage that needs nests twice.
func (p *plan) loopDepthFor(stage int) int {
	if !p.hasOnlyBundledPasses() || p.needsEveryModule() {
		return 0
	}
	depth := bundled.MaxLoopDepth
	for step := range pipeline.Walk(p.Stages[stage]) {
		if step.Repeat == nil {
			depth = min(depth, bundled.LoopDepth(step.Pass))
		}
	}
	return depth
}

// hasOnlyBundledPasses reports whether no plugin can take the place of a bundled pass.
func (p *plan) hasOnlyBundledPasses() bool {
	return len(p.Plugins) == 0 && len(p.Host.Plugins) == 0 && len(p.Stamps) == 1 // that of llpass
}

// needsEveryModule reports whether there is work even where the passes find none.
func (p *plan) needsEveryModule() bool {
	settings, err := p.inspectSettings()
	isWatched := err != nil || !reflect.DeepEqual(*settings, inspect.Settings{BisectLimit: inspect.NoBisect})
	return isWatched || p.RemarksFile != "" || p.AlwaysReplace || p.FlagsAreKept || p.Host.Strict || p.Host.VerifyEach
}
