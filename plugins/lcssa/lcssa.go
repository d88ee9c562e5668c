// Package lcssa puts loops in loop-closed SSA form: a value that is made in a loop
// reaches the code after it only through a phi on the way out.
//
//	loop:                        loop:
//	  %x = ...                     %x = ...
//	exit:                  =>    exit:
//	                               %x.lcssa = phi [%x, %loop]
//	  use %x                       use %x.lcssa
//
// Every input of such a phi is the value itself, so behaviour cannot change. Whoever
// copies the loop then has only those phis to mend. Tokens cannot go through a phi,
// and are left alone.
package lcssa

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is lcssa.
var Pass = &pass.Pass{Name: "lcssa", Doc: "pass the values that leave a loop through phis", Func: run, LoopsOnly: true}

func run(c *pass.Context, f *ir.Func) error {
	before := f.NumValues()
	transform.CloseLoops(analysis.Loops(f).All()...)
	if added := f.NumValues() - before; added > 0 {
		c.Count("phis-added", added)
	}
	return nil
}
