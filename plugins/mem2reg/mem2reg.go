// Package mem2reg turns stack slots into SSA values.
//
//	%x = alloca i32
//	store i32 1, ptr %x    ; in one arm
//	store i32 2, ptr %x    ; in the other      =>    %x = phi i32 [ 1, ... ], [ 2, ... ]
//	%v = load i32, ptr %x
//
// A slot whose address is used only to load and store it cannot be reached in any
// other way, so each load reads the last store on the path that led to it.
//
// A slot that is accessed in parts, as several types or with volatile, or whose
// address escapes, is left alone.
package mem2reg

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is the mem2reg pass.
var Pass = &pass.Pass{Name: "mem2reg", Doc: "turn stack slots into SSA values", Func: run}

// maxRounds bounds the work on slots that hold the addresses of slots: promoting
// one frees the next, at the price of another walk over the function.
const maxRounds = 8

func run(c *pass.Context, f *ir.Func) error {
	for range maxRounds {
		var slots []*ir.Value
		others := false
		for v := range f.Entry().Instrs() {
			if transform.IsPromotable(v) {
				slots = append(slots, v)
			} else if v.Op() == ir.Alloca {
				others = true
			}
		}
		if len(slots) == 0 {
			break
		}
		c.Count("promoted-slots", len(slots))
		if phis := transform.Promote(slots...); phis > 0 {
			c.Count("new-phis", phis)
		}
		if !others {
			break
		}
	}
	return nil
}
