// Package dce removes instructions that nothing needs.
//
//	%i = phi i32 [ 0, %entry ], [ %next, %loop ]
//	%next = add i32 %i, 1                           =>    call void @work()
//	call void @work()
//
// An instruction is needed if it has an effect or ends a block, or if a needed one
// uses it. The rest can change nothing that the program does, even when they use
// each other in a cycle.
//
// Branches, and so empty loops and unreachable blocks, are left to simplifycfg.
package dce

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is the dce pass.
var Pass = &pass.Pass{Name: "dce", Doc: "remove instructions that nothing needs", Func: run}

func run(c *pass.Context, f *ir.Func) error {
	if n := transform.RemoveDeadCode(f); n > 0 {
		c.Count("removed", n)
	}
	return nil
}
