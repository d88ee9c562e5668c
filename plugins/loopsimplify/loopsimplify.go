// Package loopsimplify gives each loop a preheader, one back edge, and exit blocks
// that nothing else leads to.
//
//	a   b               a   b
//	 \ /                 \ /
//	header <-+    =>   preheader
//	 |  |    |            |
//	 c  d ---+         header <----+
//	 +-------+          |  |       |
//	                    c  d -> latch
//
// The new blocks hold only phis and a jump, so behaviour cannot change. Edges of
// computed jumps, and those that unwind to anything but a landing pad, cannot be
// split and stay as they are.
package loopsimplify

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is loop-simplify.
var Pass = &pass.Pass{Name: "loop-simplify", Doc: "give each loop a preheader, one back edge and exits of its own", Func: run, LoopsOnly: true}

func run(c *pass.Context, f *ir.Func) error {
	before := f.NumBlocks()
	transform.SimplifyLoops(analysis.Loops(f).All()...)
	if added := f.NumBlocks() - before; added > 0 {
		c.Count("blocks-added", added)
	}
	return nil
}
