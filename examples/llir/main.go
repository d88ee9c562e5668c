// Llpass-uremmask turns an unsigned remainder by a power of two into a mask.
// It is written with the types of github.com/llir/llvm.
package main

import (
	"math/big"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"

	"github.com/llpass/llpass/framework/llirbridge"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/plugin"
)

// Pass is what the plugin serves.
var Pass = &pass.Pass{Name: "uremmask", Doc: "turn urem by a power of two into and", Func: llirbridge.Func(run)}

func run(c *llirbridge.Context, f *ir.Func) error {
	for _, b := range f.Blocks {
		for i, inst := range b.Insts {
			rem, ok := inst.(*ir.InstURem)
			if !ok {
				continue
			}
			n, ok := rem.Y.(*constant.Int)
			if !ok || n.X.Sign() <= 0 || int(n.X.TrailingZeroBits()) != n.X.BitLen()-1 {
				continue
			}
			c.Applied(c.Origin(rem), "remainder by %d became a mask", n.X)
			mask := ir.NewAnd(rem.X, &constant.Int{Typ: n.Typ, X: new(big.Int).Sub(n.X, big.NewInt(1))})
			mask.SetName(rem.Name())
			b.Insts[i] = mask
			c.ReplaceUses(rem, mask)
		}
	}
	return nil
}

func main() { plugin.Serve(Pass) }
