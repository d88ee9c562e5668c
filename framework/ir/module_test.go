package ir_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/testing/testenv"
)

const (
	opaqueProgram = `$group = comdat any

@0 = private constant i32 1
@1 = private constant i32 2
@n = dso_local thread_local(initialexec) global i32 0, section "s", align 4 ; kept
@table = internal global [2 x ptr] [ptr @one, ptr @two]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
@other = alias i32 (), ptr @two

define linkonce_odr i32 @one() comdat($group) {
  ret i32 1
}

define i32 @two() {
  %x = load i32, ptr @1 ; a comment
  ret i32 %x
}

; Function Attrs: nounwind
define internal void @start() {
  %x = call i32 @one()
  ret void
}

!named = !{!0, !1}
!llvm.ident = !{!2}
!0 = !DITemplateValueParameter(name: "F", value: ptr @one)
!1 = !{ptr @one}
!2 = !{!"clang version 16.0.6"}
`
)

var typedProgram = strings.NewReplacer(
	"[2 x ptr] [ptr @one, ptr @two]", "[2 x i32 ()*] [i32 ()* @one, i32 ()* @two]", "{ i32, ptr, ptr }", "{ i32, void ()*, i8* }",
	"ptr @start, ptr null", "void ()* @start, i8* null", "ptr @one", "i32 ()* @one", "ptr @two", "i32 ()* @two", "ptr @1", "i32* @1", "16.0.6", "14.0.6",
).Replace(opaqueProgram)

var (
	procedure = ir.FuncType(ir.Void, nil, false)
	zero      = ir.Int(ir.I32, 0)
)

func mustAdd(t *testing.T, m *ir.Module, text string) {
	t.Helper()
	if err := m.Add(text); err != nil {
		t.Fatal(err)
	}
}

func emptyFunc(m *ir.Module, name string) *ir.Global {
	f := m.NewFunc(name, procedure)
	ir.AtEnd(f.Entry()).Ret(nil)
	return f.Global()
}

// Every edit is made in both dialects, and read by the LLVM of each.
func TestModuleEdits(t *testing.T) {
	for name, c := range map[string]struct {
		edit       func(*testing.T, *ir.Module)
		want, lack []string
	}{
		"rename": {func(_ *testing.T, m *ir.Module) {
			m.Global("one").SetName("first one")
			m.Global("two").Address().SetName("one")
			m.Global("start").SetName("n")
		}, []string{`i32 @"first one"() comdat($group)`, `call i32 @"first one"()`, "@1 ; a comment", `@"first one")`, "void @n.1()"}, []string{"@two", "@start"}},
		"numbers close up": {func(_ *testing.T, m *ir.Module) { m.Remove(m.Global("0")) },
			[]string{"@0 = private constant i32 2", "@0 ; a comment"}, []string{"@1"}},
		"a number gets a name": {func(t *testing.T, m *ir.Module) {
			m.Global("0").SetName("named")
			mustAdd(t, m, "@7 = global i32 7")
		}, []string{"@named = ", "@0 = private constant i32 2", "@anon = global i32 7"}, nil},
		"replace and remove": {func(_ *testing.T, m *ir.Module) {
			m.Global("one").ReplaceUses(m.Global("two").Address())
			m.Remove(m.Global("one"))
		}, []string{"call i32 @two()", "@two)\n", "@two}"}, []string{"@one", "$group"}},
		"remove what metadata names": {func(_ *testing.T, m *ir.Module) {
			for _, name := range []string{"one", "table", "start", "llvm.global_ctors"} {
				m.Remove(m.Global(name))
			}
		}, []string{"value: null)", "!1 = !{null}"}, []string{"@one", "Function Attrs", "\n\n\n"}},
		"remove and add again": {func(t *testing.T, m *ir.Module) {
			m.Remove(m.Global("1"))
			m.Remove(m.Global("one"))
			mustAdd(t, m, "@1 = private constant i32 5\ndefine i32 @one() { ret i32 7 }")
		}, []string{"ret i32 7", "@anon ; a comment", "call i32 @one()", "@one)\n"}, []string{"ret i32 1"}},
		"lists": {func(_ *testing.T, m *ir.Module) {
			m.AddCtor(emptyFunc(m, "mine"), 1)
			m.AddDtor(m.Global("mine"), 2)
			m.KeepAlive(m.Global("table"))
			m.KeepAlive(m.Global("mine"))
			m.KeepAlive(m.Global("table"))
		}, []string{"@start", "global_ctors = appending global [2 x", "global_dtors = appending global [1 x", "@llvm.used = appending global [2 x", `section "llvm.metadata"`}, nil},
		"appending text": {func(t *testing.T, m *ir.Module) {
			mustAdd(t, m, "define void @mine() { ret void }\n@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @mine, ptr null }]")
		}, []string{"global_ctors = appending global [2 x", "@start, ", "@mine, "}, nil},
		"a constant that only metadata names": {func(_ *testing.T, m *ir.Module) {
			m.AddNamedMeta("named", ir.MetaConst(m.Func("one").AddConstant("noted", zero)))
		}, []string{"@noted = ", "@noted}"}, nil},
		"setters": {func(_ *testing.T, m *ir.Module) {
			n, two := m.Global("n"), m.Global("two")
			n.SetSection("t")
			n.Address().SetAlign(64)
			n.SetLinkage("internal")
			n.SetMeta("tag", ir.MetaString("x"))
			two.SetAttrs(two.Attrs().With("noinline", "").With(`"key"`, "value").With("memory", "read").With("nooutline", ""))
			two.Mark("hidden", true)
			two.SetComdat(m.NewComdat("two", "any"))
			two.Address().SetResultAttrs(ir.Attrs{}.With("noundef", ""))
			m.Comdat("group").SetName("renamed")
			m.AddNamedMeta("named", ir.MetaTuple(ir.MetaConst(n.Address())))
		}, []string{
			`@n = internal thread_local(initialexec) global i32 0, section "t", align 64, !tag !3 ; kept`, `define hidden noundef i32 @two() noinline "key"="value"`,
			"; a comment", "$two = comdat any", "comdat($renamed)", "!named = !{!0, !1, !4}",
		}, []string{"$group"}},
		"a constant, and other named metadata": {func(_ *testing.T, m *ir.Module) {
			m.Global("table").SetConstant(true)
			m.SetNamedMeta("named", m.NamedMeta("named")[1])
		}, []string{"@table = internal constant", "!named = !{!1}"}, []string{"!{!0, !1}"}},
		"a new type": {func(_ *testing.T, m *ir.Module) {
			m.Global("1").SetInit(ir.Aggregate(ir.StructType(ir.I32, ir.Ptr), zero, m.Global("two").Address()))
		}, []string{"@1 = private constant { i32, "}, nil},
		"bodies": {func(_ *testing.T, m *ir.Module) {
			m.Global("one").RemoveBody()
			f := m.Declare("later", ir.FuncType(ir.I32, []*ir.Type{ir.I32, ir.Ptr}, false)).Global().Define()
			f.Params()[0].SetName("x").SetAttrs(ir.Attrs{}.With("noundef", ""))
			b := ir.AtEnd(f.Entry())
			b.Ret(b.Add(f.Params()[0], b.Load(ir.I32, f.Params()[1])))
			m.NewAlias("alias", f.Global()).SetLinkage("weak")
		}, []string{"declare i32 @one()\n", "define i32 @later(i32 noundef %x, ", "@alias = weak alias"}, []string{"$group"}},
		"one name": {func(t *testing.T, m *ir.Module) {
			for _, name := range []string{"one", "two"} {
				f := m.Func(name)
				shared, err := f.AddGlobal("@shared = internal global ptr null")
				if err != nil {
					t.Fatal(err)
				}
				ir.AtStart(f.Entry()).Store(f.AddConstant("name", ir.Bytes(name)), shared)
				f.AddConstant("unused", zero)
			}
		}, []string{"@shared = ", `@name = private unnamed_addr constant [3 x i8] c"one"`, "@name.1 = "}, []string{"@shared.1", "@unused"}},
		"text of a newer release": {func(t *testing.T, m *ir.Module) {
			mustAdd(t, m, `%pair = type { ptr, i32 }
				$c = comdat any
				module asm "nop"
				@p = global %pair { ptr @n2, i32 0 }, comdat($c)
				@n2 = global [2 x i32] zeroinitializer
				@q = global ptr getelementptr inbounds nuw (i8, ptr @n2, i64 4)
				@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @start, ptr null }]
				declare i32 @two()
				define range(i32 0, 9) i32 @g(ptr captures(none) %5, ptr byval(%pair) %b) #0 {
				  %x = load i32, ptr %5, !tag !0
				  %y = or disjoint i32 %x, 1
				  %z = call i32 @llvm.smax.i32(i32 %y, i32 0)
				  ret i32 %z
				}
				attributes #0 = { nounwind memory(argmem: read) }
				!mine = !{!0}
				!0 = distinct !{!0}`)
		}, []string{"nocapture %0", "= or i32", "declare i32 @llvm.smax.i32", "!3 = distinct !{!3}", "!mine = !{!3}"}, []string{"range(", "#0"}},
		"addresses of blocks": {func(_ *testing.T, m *ir.Module) {
			f := m.Func("two")
			rest := f.Entry().SplitBefore(f.Entry().Terminator(), "")
			m.NewGlobal("where", rest.TakeAddress())
			ir.AtEnd(f.Entry()).IndirectBr(rest.TakeAddress(), rest)
			f.Global().SetName("jumps")
		}, []string{"blockaddress(@jumps, %1), ["}, []string{"llpass"}},
	} {
		for release, text := range map[int]string{14: typedProgram, 16: opaqueProgram} {
			t.Run(fmt.Sprint(name, "/", release), func(t *testing.T) {
				m := parse(t, text)
				c.edit(t, m)
				got := moduleText(t, m)
				wantSame(t, moduleText(t, m), got)
				wantParts(t, got, c.want...)
				for _, part := range c.lack {
					if strings.Contains(got, part) {
						t.Errorf("%q is still in\n%s", part, got)
					}
				}
				if said := optComplaint(t, release, got); said != "" {
					t.Errorf("%s\n%s", said, got)
				}
			})
		}
	}
}

func TestEditsThatLLVMWouldRefuse(t *testing.T) {
	attrs := func(names ...string) (a ir.Attrs) {
		for _, name := range names {
			a = a.With(name, "")
		}
		return a
	}
	for want, edit := range map[string]func(*ir.Module){
		"@two has been removed, and @table still uses it": func(m *ir.Module) { m.Remove(m.Global("two")) },
		"@1 has been removed, and @two still uses it":     func(m *ir.Module) { m.Remove(m.Global("1")) },
		"its target @two is not defined":                  func(m *ir.Module) { m.Global("two").RemoveBody() },
		"a declaration cannot have internal linkage":      func(m *ir.Module) { m.Declare("d", procedure).Global().SetLinkage("internal") },
		"cannot have appending linkage":                   func(m *ir.Module) { m.Global("n").SetLinkage("appending") },
		"cannot have common linkage":                      func(m *ir.Module) { m.Global("1").SetLinkage("common") },
		"has no visibility":                               func(m *ir.Module) { m.Global("table").Mark("hidden", true) },
		"can be in a comdat":                              func(m *ir.Module) { m.Global("one").SetLinkage("available_externally") },
		"aliases form a cycle":                            func(m *ir.Module) { m.Global("two").ReplaceUses(m.Global("other").Address()) },
		"optnone needs noinline":                          func(m *ir.Module) { m.Func("two").SetAttrs(attrs("optnone")) },
		"noinline and alwaysinline exclude":               func(m *ir.Module) { m.Func("two").SetAttrs(attrs("noinline", "alwaysinline")) },
		"nonnull":                                         func(m *ir.Module) { m.Global("two").Address().SetResultAttrs(attrs("nonnull")) },
		"an intrinsic cannot be defined":                  func(m *ir.Module) { emptyFunc(m, "llvm.mine") },
		"has no terminator":                               func(m *ir.Module) { m.NewFunc("f", procedure) },
		"is not a global with a name":                     func(m *ir.Module) { m.KeepAlive(m.Global("0")) },
		"must be an appending array":                      func(m *ir.Module) { m.Global("llvm.global_ctors").SetLinkage("internal") },
		"is not a behaviour":                              func(m *ir.Module) { m.AddNamedMeta("llvm.module.flags", ir.MetaString("x")) },
		"must be a DISubprogram":                          func(m *ir.Module) { m.Global("two").SetMeta("dbg", m.NamedMeta("named")[0]) },
		"do not fit the type": func(m *ir.Module) {
			ir.AtStart(m.Func("two").Entry()).CallIndirect(procedure, ir.Asm("", "=r"))
		},
	} {
		m := parse(t, opaqueProgram)
		edit(m)
		if _, err := m.Text(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFunctionThatIsAddedAgainKeepsTheAddressesOfItsBlocks(t *testing.T) {
	m := parse(t, "@to = global ptr blockaddress(@f, %1)\ndefine void @f() {\n  br label %1\n1:\n  ret void\n}\n")
	text := m.Func("f").String()
	m.Remove(m.Global("f"))
	mustAdd(t, m, strings.Replace(text, "{", "{\nentry:\n  br label %0\n0:", 1))
	wantParts(t, moduleText(t, m), "blockaddress(@f, %1)")
}

func TestARemovedGlobalLeavesRecordsEmpty(t *testing.T) {
	m := parse(t, strings.Replace(debugProgram, "#dbg_value(ptr %p", "#dbg_value(ptr @g", 1))
	m.Remove(m.Global("g"))
	wantParts(t, moduleText(t, m), "#dbg_value(ptr poison")
}

// Renaming every global and back makes the module print each from its fields.
func TestEveryGlobalIsPrintedWhole(t *testing.T) {
	files, err := filepath.Glob("testdata/*.ll")
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, file := range files {
		text := readFile(t, filepath.Base(file))
		m, err := ir.Parse(file, []byte(text))
		if err != nil {
			continue
		}
		release := 22
		if m.HasTypedPointers() {
			release = 14
		}
		asOptPrints := func(text string) string {
			cmd := exec.CommandContext(t.Context(), testenv.LLVM(t, "opt", release), "-S")
			cmd.Stdin = strings.NewReader(text)
			out, _ := cmd.Output() // an error leaves it empty
			return string(out)
		}
		want := asOptPrints(text)
		if want == "" || strings.Contains(text, "uselistorder") {
			continue
		}
		for g := range m.Globals() {
			if name := g.Name(); name[0] > '9' {
				g.SetName("for a while")
				g.SetName(name)
			}
		}
		wantSame(t, asOptPrints(moduleText(t, m)), want)
		compared++
	}
	if compared < 2 {
		t.Errorf("only %d files were compared", compared)
	}
}

func TestAFailedAddLeavesNothing(t *testing.T) {
	m := parse(t, opaqueProgram+"declare void @d()\n")
	for _, bad := range []string{"@v = global i32 @missing", "define void @f() { ret i32 0 }", "define i32 @two() { ret i32 0 }", "!n = !{!99}", "nonsense"} {
		if m.Add("%t = type {}\n$c = comdat any\n@g = global i32 0\ndefine void @d() { ret void }\n"+bad) == nil {
			t.Errorf("%s was added", bad)
		}
	}
	if m.Type("t") != nil || m.Comdat("c") != nil || m.Global("g") != nil || m.Global("d").IsDefined() {
		t.Error("a part stayed")
	}
	wantSame(t, moduleText(t, m), opaqueProgram+"declare void @d()\n")
}

func usersOf(g *ir.Global) (users []string) {
	for use := range g.Uses() {
		switch {
		case use.InMetadata():
			users = append(users, use.Meta.String())
		case use.IsCall():
			users = append(users, "call in "+use.User().Name())
		default:
			users = append(users, use.User().Name())
		}
	}
	slices.Sort(users)
	return users
}

func TestUsesFollowEdits(t *testing.T) {
	m := parse(t, opaqueProgram)
	one, two := m.Global("one"), m.Func("two")
	expect := func(want string) {
		t.Helper()
		if got := strings.Join(usersOf(one), ", "); got != want {
			t.Errorf("the users are %s, want %s", got, want)
		}
	}
	expect("!0, !1, call in start, table")
	call := ir.AtStart(two.Entry()).Call(one.Address())
	call.SetName("twice")
	expect("!0, !1, call in start, call in two, table")
	two.Try(func() bool {
		call.Remove()
		expect("!0, !1, call in start, table")
		return false
	})
	m.Remove(m.Global("table"))
	m.KeepAlive(one)
	m.Global("start").RemoveBody()
	expect("!0, !1, call in two, llvm.used")
	one.ReplaceUses(two.Global().Address())
	expect("!0, !1")
	if one.HasUses() {
		t.Error("metadata counts as a use")
	}
}

func TestManyAdditionsTakeLinearWork(t *testing.T) {
	allocations := func(n int) float64 {
		return testing.AllocsPerRun(1, func() {
			m := parse(t, opaqueProgram)
			for i := range n {
				g := emptyFunc(m, "f")
				m.AddCtor(g, 0)
				m.KeepAlive(m.Func("two").AddConstant("name", ir.Bytes(strconv.Itoa(i))).Global())
			}
			for f := range m.Funcs() {
				if f.Type() == procedure {
					f.Global().ReplaceUses(emptyFunc(m, "g").Address())
					m.Remove(f.Global())
				}
			}
			moduleText(t, m)
		})
	}
	if few, many := allocations(200), allocations(1600); many > 10*few {
		t.Errorf("8 times the additions take %.0f times the allocations", many/few)
	}
}
