package llirbridge_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/llirbridge"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/plugins/instsimplify"
	"github.com/llpass/llpass/plugins/mem2reg"
)

// frontEnd returns a module whose function keeps its parameter in a stack slot.
func frontEnd() *llir.Module {
	m := llir.NewModule()
	x := llir.NewParam("x", types.I32)
	b := m.NewFunc("twice", types.I32, x).NewBlock("entry")
	slot := b.NewAlloca(types.I32)
	b.NewStore(x, slot)
	b.NewRet(b.NewAdd(b.NewLoad(types.I32, slot), x))
	return m
}

func ExampleOptimize() {
	optimized, _, err := llirbridge.Optimize(frontEnd(), llirbridge.Passes(mem2reg.Pass))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(optimized)
	// Output:
	// define i32 @twice(i32 %x) {
	// entry:
	// 	%0 = add i32 %x, %x
	// 	ret i32 %0
	// }
}

func TestOptimizeThroughPlugins(t *testing.T) {
	h := host.New(host.Options{Bundled: []string{testenv.Llpass(t), "serve"}})
	defer h.Close()
	optimized, _, err := llirbridge.Optimize(frontEnd(), func(text []byte) ([]byte, error) {
		result, err := h.Run(context.Background(), host.Request{Name: "front end", Text: text, Steps: []pipeline.Step{{Pass: "mem2reg"}}})
		if err != nil {
			return nil, err
		}
		return result.Bytes(), nil
	})
	if err != nil || len(optimized.Funcs[0].Blocks[0].Insts) != 1 {
		t.Errorf("got %v, %v", optimized, err)
	}
}

// Folding the cast gives a signalling NaN, whose bits llir would change.
func TestOptimizeSkipsWhatLlirWouldDamage(t *testing.T) {
	m := frontEnd()
	b := m.NewFunc("nan", types.Double).NewBlock("entry")
	b.NewRet(b.NewBitCast(constant.NewInt(types.I64, 0x7ff0000000000123), types.Double))
	optimized, skipped, err := llirbridge.Optimize(m, llirbridge.Passes(mem2reg.Pass, instsimplify.Pass))
	if err != nil {
		t.Fatal(err)
	}
	if len(skipped) != 1 || skipped[0].Func != "nan" || !strings.Contains(skipped[0].Reason, "0x7FF0000000000123") {
		t.Errorf("skipped %v", skipped)
	}
	if optimized.Funcs[1].LLString() != m.Funcs[1].LLString() || len(optimized.Funcs[0].Blocks[0].Insts) != 1 {
		t.Errorf("got\n%s", optimized)
	}
}

func TestOptimizeRejectsInvalidIR(t *testing.T) {
	m := llir.NewModule()
	m.NewFunc("f", types.I32).NewBlock("").NewRet(constant.NewInt(types.I64, 0))
	if _, _, err := llirbridge.Optimize(m, llirbridge.Passes()); err == nil || !strings.HasPrefix(err.Error(), "llir module:3:") {
		t.Errorf("got %v", err)
	}
}
