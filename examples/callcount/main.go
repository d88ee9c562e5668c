// Llpass-callcount makes a program count the calls of its functions, and print them at exit.
package main

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is required, so that it also runs at -O0.
var Pass = &pass.Pass{Name: "callcount", Doc: "count calls, and print them at exit", Module: run, Required: true}

// printer writes a line to standard error for a function that was called.
const printer = `
@callcount.format = private constant [9 x i8] c"%s %llu\0A\00"

declare i32 @dprintf(i32, ptr, ...)

define internal void @callcount.print(ptr %where, ptr %counter) noinline {
  %n = load atomic i64, ptr %counter monotonic, align 8
  %called = icmp ne i64 %n, 0
  br i1 %called, label %print, label %done
print:
  %written = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @callcount.format, ptr %where, i64 %n)
  br label %done
done:
  ret void
}`

func run(c *pass.Context, m *ir.Module) error {
	funcs := slices.Collect(m.Funcs()) // before any is added
	if err := m.Add(printer); err != nil {
		return err
	}
	printLine := m.Global("callcount.print").Address()
	report := m.NewFunc("callcount.report", ir.FuncType(ir.Void, nil, false))
	out := ir.AtEnd(report.Entry())
	for _, f := range funcs {
		if f.Attrs().Has("naked") { // it holds nothing but assembly
			continue
		}
		counter := m.NewGlobal("callcount."+f.Name(), ir.Int(ir.I64, 0))
		counter.SetAlign(8)
		ir.AtStart(f.Entry()).AtomicRMW("add", counter.Address(), ir.Int(ir.I64, 1), ir.Monotonic)

		where := fmt.Sprintf("%s:0: %s\x00", m.SourceFile(), f.Name())
		if at, ok := f.Position(); ok {
			where = fmt.Sprintf("%s:%d: %s\x00", at.File, at.Line, f.Name())
		}
		out.Call(printLine, report.AddConstant("callcount.where", ir.Bytes(where)), counter.Address())
		c.Count("functions", 1)
	}
	out.Ret(nil)
	m.AddDtor(report.Global(), 0) // after the program's own destructors
	transform.ForgetEffects(m)    // every function now writes memory
	return nil
}

func main() { plugin.Serve(Pass) }
