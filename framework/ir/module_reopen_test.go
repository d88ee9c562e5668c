package ir_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
)

// needsOf spells what each global needs.
func needsOf(m *ir.Module) string {
	var text strings.Builder
	for g := range m.Globals() {
		text.WriteString(g.Name() + ":")
		for _, needed := range g.Needs() {
			text.WriteString(" " + needed.Name())
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestNeeds(t *testing.T) {
	wantSame(t, needsOf(parse(t, opaqueProgram)), "0:\n1:\nn:\ntable: one two\nllvm.global_ctors: start\nother: two\none:\ntwo: 1\nstart: one\n")
}

const reopenedProgram = `
@0 = private global i32 0
@1 = private global i32 1
@described = internal global i32 0
@attached = internal global i32 0
@to = internal global ptr blockaddress(@jumps, %far)

define i32 @main() !tag !{ptr @attached} {
    #dbg_value(ptr @described, !0, !DIExpression(), !1)
  %x = load i32, ptr @1
  %y = call i32 @leaf(ptr blockaddress(@jumps, %near))
  ret i32 %x
}

define internal i32 @leaf(ptr %p) { ret i32 1 }

define internal i32 @dead() {
  %x = call i32 @deader()
  ret i32 %x
}

define internal i32 @deader() {
  %x = call i32 @dead()
  ret i32 %x
}

define internal void @jumps() {
  ret void
near:
  ret void
far:
  ret void
}

!0 = !DILocalVariable(name: "v", scope: !2)
!1 = !DILocation(line: 1, scope: !2)
!2 = distinct !DISubprogram(name: "main")
`

func removing(names ...string) func(*ir.Module) {
	return func(m *ir.Module) {
		for _, name := range names {
			if g := m.Global(name); g != nil {
				m.Remove(g)
			}
		}
	}
}

func callingAHook(m *ir.Module) {
	for f := range m.Funcs() {
		call := ir.AtStart(f.Entry()).Call(f.Declare("hook", procedure))
		call.SetMeta("tag", f.NewLoopID())
	}
}

var reopenedEdits = map[string]func(*ir.Module){
	"nothing":                    func(*ir.Module) {},
	"remove a cycle":             removing("dead", "deader"),
	"remove what is needed":      removing("leaf"),
	"remove a number":            removing("0"),
	"remove what a record names": removing("described"),
	"remove what a header names": removing("attached"),
	"remove taken blocks":        removing("jumps"),
	"change every body":          callingAHook,
	"remove, then change": func(m *ir.Module) {
		removing("dead", "deader", "described")(m)
		callingAHook(m)
	},
	"rename": func(m *ir.Module) {
		if g := m.Global("leaf"); g != nil {
			g.SetName("renamed")
		}
	},
	"replace what a record names": func(m *ir.Module) {
		if g, heir := m.Global("described"), m.Global("to"); g != nil && heir != nil {
			g.ReplaceUses(heir.Address())
			m.Remove(g)
		}
	},
	"remove its heir": removing("to"),
	"remove a taken block": func(m *ir.Module) {
		if f := m.Func("jumps"); f != nil && f.Entry().Next() != nil {
			f.Entry().Next().Remove()
		}
	},
}

// history returns what each edit finds and leaves, when next makes a module of the text before.
func history(t *testing.T, edits []string, next func(*ir.Module, []byte) (*ir.Module, error)) string {
	var log strings.Builder
	m := parse(t, reopenedProgram)
	for _, name := range edits {
		log.WriteString(needsOf(m))
		reopenedEdits[name](m)
		text, err := driver.Print(m)
		if err != nil {
			return log.String() + err.Error()
		}
		log.Write(text)
		m, err = next(m, text)
		if err != nil {
			t.Fatalf("%q: %v", edits, err)
		}
	}
	return log.String()
}

func TestAReopenedModuleIsAsGoodAsAParsedOne(t *testing.T) {
	parseAnew := func(_ *ir.Module, text []byte) (*ir.Module, error) { return ir.Parse("", text) }
	for first := range reopenedEdits {
		for second := range reopenedEdits {
			for third := range reopenedEdits {
				edits := []string{first, second, third}
				if got, want := history(t, edits, driver.Reopen), history(t, edits, parseAnew); got != want {
					t.Fatalf("%q give\n%s\nand not\n%s", edits, got, want)
				}
			}
		}
	}
}

func manyFunctions(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "define void @f%d() {\n  ret void\n}\n", i)
	}
	return text.String()
}

func TestNewNodesAreNumberedInModuleOrderOnManyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const n = 1000
	m := parse(t, manyFunctions(n))
	callingAHook(m)
	got := moduleText(t, m)
	for i := range n {
		wantParts(t, got, fmt.Sprintf("@f%d() {\n  call void @hook(), !tag !%[1]d\n", i))
	}
}

func TestTheFirstFaultInTheModuleIsReportedOnManyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	m := parse(t, manyFunctions(1000))
	callingAHook(m)
	for i := 500; i < 1000; i++ {
		m.Func(fmt.Sprint("f", i)).Entry().Terminator().Remove()
	}
	if _, err := m.Text(); err == nil || !strings.Contains(err.Error(), "@f500:") {
		t.Errorf("got %v, want a fault in @f500", err)
	}
}
