// Package bundled lists the passes that the llpass binary serves.
package bundled

import (
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/plugins/da"
	"github.com/llpass/llpass/plugins/lcssa"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/loopsimplify"
)

// Passes returns the bundled passes, in the order that llpass list shows them.
func Passes() []*pass.Pass {
	return []*pass.Pass{
		// One on each line.
		loopsimplify.Pass,
		lcssa.Pass,
		looprotate.Pass,
		licm.Pass,
		da.Pass,
	}
}
