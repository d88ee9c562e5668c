// Package bundled lists the passes that the llpass binary serves.
package bundled

import (
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/plugins/counters"
	"github.com/llpass/llpass/plugins/da"
	"github.com/llpass/llpass/plugins/dce"
	"github.com/llpass/llpass/plugins/dfajt"
	"github.com/llpass/llpass/plugins/fields"
	"github.com/llpass/llpass/plugins/flatten"
	"github.com/llpass/llpass/plugins/globaldce"
	"github.com/llpass/llpass/plugins/inline"
	"github.com/llpass/llpass/plugins/instsimplify"
	"github.com/llpass/llpass/plugins/irce"
	"github.com/llpass/llpass/plugins/lcssa"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/loopnest"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/loopsimplify"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/ptrdiff"
	"github.com/llpass/llpass/plugins/simplifycfg"
	"github.com/llpass/llpass/plugins/specialize"
	"github.com/llpass/llpass/plugins/unhoist"
)

// Passes returns the bundled passes, in the order that llpass list shows them.
func Passes() []*pass.Pass {
	return []*pass.Pass{
		// One on each line.
		simplifycfg.Pass,
		mem2reg.Pass,
		instsimplify.Pass,
		dce.Pass,
		inline.Pass,
		globaldce.Pass,
		dfajt.Pass,
		loopsimplify.Pass,
		lcssa.Pass,
		looprotate.Pass,
		licm.Pass,
		flatten.Pass,
		loopnest.Pass,
		da.Pass,
		irce.Pass,
		specialize.Pass,
		fields.Pass,
		ptrdiff.Pass,
		unhoist.Pass,
		counters.Pass,
	}
}
