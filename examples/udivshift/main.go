// Llpass-udivshift turns unsigned division by a power of two into a shift.
package main

import (
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/plugin"
)

// Pass is what the plugin serves.
var Pass = &pass.Pass{Name: "udivshift", Doc: "turn udiv by a power of two into lshr", Func: run}

func run(c *pass.Context, f *ir.Func) error {
	for v := range f.Instrs() {
		if v.Op() != ir.UDiv {
			continue
		}
		if n, ok := v.Arg(1).Uint64(); ok && bits.OnesCount64(n) == 1 {
			c.Applied(v, "division by %d became a shift", n)
			b := ir.Before(v)
			v.Replace(b.LShr(v.Arg(0), b.Int(v.Type(), int64(bits.TrailingZeros64(n)))))
		}
	}
	return nil
}

func main() { plugin.Serve(Pass) }
