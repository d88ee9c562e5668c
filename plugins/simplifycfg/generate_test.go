package simplifycfg_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a random function. Its variables live in stack slots, for
// mem2reg to make phis of. Few constants and variables make twins, repeated tests
// and decided branches common, and overflow makes poison.
type generator struct {
	*rand.Rand
	text   strings.Builder
	debug  bool
	blocks int
	names  int
	banned [3]uint32 // kinds of statement, condition and terminator that this function lacks
}

// kind picks one of n kinds. Leaving out many in each function lets the rest meet more often.
func (g *generator) kind(family, n int) int {
	k := g.IntN(n)
	for tries := 0; g.banned[family]>>k&1 != 0 && tries < 50; tries++ {
		k = g.IntN(n)
	}
	return k
}

const prelude = `target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@g = global i8 3
@h = global i8 200
@fixed = constant i8 9
@type = constant i8 0
declare i8 @next()
declare void @note(i8)
declare void @exit(i32) noreturn
declare void @llvm.assume(i1)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

define i8 @risky(i8 %x) {
  %odd = trunc i8 %x to i1
  br i1 %odd, label %throw, label %pass
throw:
  %e = call ptr @__cxa_allocate_exception(i64 1)
  call void @__cxa_throw(ptr %e, ptr @type, ptr null)
  unreachable
pass:
  ret i8 %x
}

!0 = !{!"branch_weights", i32 7, i32 2}
!1 = !{!"branch_weights", i32 1, i32 4000000000}
`

const debugInfo = `!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!12}
!10 = distinct !DICompileUnit(language: DW_LANG_C11, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "random.c", directory: "")
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = distinct !DISubprogram(name: "f", file: !11, type: !14, unit: !10, spFlags: DISPFlagDefinition)
!14 = !DISubroutineType(types: !{})
!15 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed)
!16 = distinct !{!16, !30}
!20 = !DILocalVariable(name: "v0", scope: !13, type: !15)
!21 = !DILocalVariable(name: "v1", scope: !13, type: !15)
!22 = !DILocalVariable(name: "v2", scope: !13, type: !15)
!30 = !DILocation(line: 1, scope: !13)
!31 = !DILocation(line: 2, scope: !13)
!32 = !DILocation(line: 3, scope: !13)
`

// generate returns a module with the function @f(i8, i8, i1). The flag debug changes nothing but debug information.
func generate(seed uint64, debug bool) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), debug: debug}
	g.blocks = 2 + g.IntN(9)
	for i := range g.banned {
		g.banned[i] = g.Uint32() | g.Uint32()
	}
	g.text.WriteString(prelude + "define i8 @f(i8 %a, i8 %b, i1 %c) personality ptr @__gxx_personality_v0 ")
	if debug {
		g.text.WriteString("!dbg !13 ")
	}
	g.text.WriteString("{\nentry:\n")
	for i, initial := range []string{"%a", "%b", g.pick("0", "%a", "%b")} {
		g.emit("%%v%d = alloca i8", i)
		if debug {
			fmt.Fprintf(&g.text, "    #dbg_declare(ptr %%v%d, !2%d, !DIExpression(), !30)\n", i, i)
		}
		g.emit("store i8 %s, ptr %%v%d", initial, i)
	}
	g.emit("%%flag = alloca i1")
	g.emit("%%pointer = alloca ptr")
	g.emit("%%array = alloca [2 x i8]")
	g.emit("%%cell = getelementptr i8, ptr %%array, i64 1")
	g.emit("store i8 1, ptr %%cell")
	g.emit("store i1 %%c, ptr %%flag")
	g.emit("store ptr @g, ptr %%pointer")
	g.emit("br label %%b0")
	for i := range g.blocks {
		g.label(fmt.Sprint("b", i))
		g.body()
		g.terminator(i)
	}
	g.label(fmt.Sprint("b", g.blocks))
	g.emit("ret i8 %s", g.value("xor i8 %s, %s", g.load(), g.load()))
	g.landingPads()
	g.text.WriteString("}\n")
	if debug {
		g.text.WriteString(debugInfo)
	}
	return g.text.String()
}

func (g *generator) emit(format string, args ...any) {
	fmt.Fprintf(&g.text, "  "+format, args...)
	if g.debug {
		fmt.Fprintf(&g.text, ", !dbg !3%d", g.text.Len()%3)
	}
	g.text.WriteByte('\n')
}

func (g *generator) label(name string) { g.text.WriteString(name + ":\n") }

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("t", g.names)
}

func (g *generator) value(format string, args ...any) string {
	name := "%" + g.name()
	g.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) constant() string {
	return g.pick("0", "1", "1", "2", "3", "5", "-1", "127", "-128")
}

func (g *generator) variable() string { return g.pick("%v0", "%v0", "%v1", "%v2") }

func (g *generator) load() string { return g.value("load i8, ptr %s", g.variable()) }

func (g *generator) operand() string {
	if g.IntN(2) == 0 {
		return g.constant()
	}
	return g.load()
}

func (g *generator) address() string {
	if g.IntN(4) == 0 {
		return g.value("load ptr, ptr %%pointer")
	}
	return g.pick("@g", "@g", "@h", "%cell")
}

func (g *generator) arithmetic() string {
	op := g.pick("add", "add", "add nsw", "add nuw", "and", "or", "xor", "shl", "sdiv", "urem")
	return g.value("%s i8 %s, %s", op, g.load(), g.operand())
}

func (g *generator) statement() {
	switch g.kind(0, 14) {
	case 0, 1, 2:
		g.emit("store i8 %s, ptr %s", g.arithmetic(), g.variable())
	case 3, 4:
		g.emit("store i8 %s, ptr %s", g.operand(), g.variable())
	case 5, 6:
		g.emit("call void @note(i8 %s%s)", g.pick("", "", "noundef "), g.operand())
	case 7, 8:
		g.emit("store i8 %s, ptr %s", g.operand(), g.address())
	case 9:
		g.emit("store i8 %s, ptr %s", g.value("load i8, ptr %s", g.address()), g.variable())
	case 10:
		g.emit("store i8 %s, ptr %s", g.value("call i8 @next()"), g.variable())
	case 11:
		g.emit("store ptr %s, ptr %%pointer", g.pick("null", "@h", "@fixed"))
	case 12:
		g.emit("store i1 %s, ptr %%flag", g.pick("true", "false"))
	default:
		g.emit("store i1 %s, ptr %%flag", g.condition(1))
	}
}

// body writes statements, and small diamonds and triangles of them.
func (g *generator) body() {
	for range max(g.IntN(5)-1, 0) {
		if g.IntN(3) > 0 {
			g.statement()
			continue
		}
		arms, join := []string{g.name(), g.name()}, g.name()
		g.branch(arms[0], arms[1])
		g.arms(arms, func() { g.emit("br label %%%s", join) })
		g.label(join)
	}
}

// arms writes blocks that often have the same statements, and ends each with finish.
func (g *generator) arms(labels []string, finish func()) {
	outer, shared := g.Rand, g.Uint64()
	for _, label := range labels {
		g.label(label)
		for i := range uint64(outer.IntN(3)) {
			if outer.IntN(3) > 0 {
				g.Rand = rand.New(rand.NewPCG(shared, i))
			}
			g.statement()
			g.Rand = outer
		}
		finish()
	}
}

func (g *generator) condition(depth int) string {
	switch n := g.kind(1, 12); {
	case n < 3 && depth > 0:
		x, y := g.condition(depth-1), g.condition(depth-1)
		return g.value(g.pick("or i1 %s, %s", "and i1 %s, %s", "select i1 %s, i1 true, i1 %s", "select i1 %s, i1 %s, i1 false"), x, y)
	case n == 3 && depth > 0:
		return g.value("xor i1 %s, true", g.condition(depth-1))
	case n < 6:
		return g.value("load i1, ptr %%flag")
	case n == 6:
		return g.value("icmp %s i8 %s, %s", g.pick("eq", "ult", "sgt", "sle"), g.arithmetic(), g.operand())
	case n == 7:
		return g.value("icmp %s i8 %s, %s", g.pick("ne", "ult", "uge", "sgt", "sle"), g.load(), g.operand())
	}
	return g.value("icmp %s i8 %s, %s", g.pick("eq", "eq", "ne"), g.load(), g.constant())
}

func (g *generator) branch(ifTrue, ifFalse string) {
	g.emit("br i1 %s, label %%%s, label %%%s%s", g.condition(2), ifTrue, ifFalse, g.pick("", "", "", "", ", !prof !0", ", !prof !1"))
}

// target returns a block that mostly comes soon after block i.
func (g *generator) target(i int) string {
	if g.IntN(8) == 0 {
		return fmt.Sprint("b", g.IntN(i+1))
	}
	return fmt.Sprint("b", min(i+1+g.IntN(3), g.blocks))
}

func (g *generator) terminator(i int) {
	switch n := g.kind(2, 24); {
	case n < 4:
		loop := ""
		if g.debug { // clang says where each loop is only under -g
			loop = ", !llvm.loop !16"
		}
		g.emit("br label %%%s%s", g.target(i), loop)
	case n < 15:
		g.branch(fmt.Sprint("b", i+1), g.target(i))
	case n < 19:
		g.switchOn(i)
	case n == 19:
		g.emit("ret i8 %s", g.operand())
	case n == 20:
		g.emit("%s", g.pick("unreachable", "ret i8 undef"))
	case n == 21:
		g.emit("call void @exit(i32 1)")
		g.emit("br label %%%s", g.target(i))
	default:
		g.value("invoke i8 @risky(i8 %s) to label %%%s unwind label %%pad%d", g.operand(), g.target(i), g.IntN(2))
	}
}

func (g *generator) switchOn(i int) {
	var cases, arms []string
	for _, value := range g.Perm(7)[:1+g.IntN(5)] {
		to := g.target(i)
		if g.IntN(2) == 0 {
			to = g.name()
			arms = append(arms, to)
		}
		cases = append(cases, fmt.Sprintf("i8 %d, label %%%s", value-1, to))
	}
	g.emit("switch i8 %s, label %%%s [%s]", g.load(), g.target(i), strings.Join(cases, " "))
	join := g.target(i)
	g.arms(arms, func() { g.emit("br label %%%s", join) })
}

func (g *generator) landingPads() {
	for i := range 2 {
		g.label(fmt.Sprint("pad", i))
		exception := g.value("landingpad { ptr, i32 } catch ptr null")
		if g.IntN(2) == 0 {
			g.statement()
		}
		if g.IntN(4) == 0 {
			g.emit("resume { ptr, i32 } %s", exception)
		} else {
			g.emit("br label %%b%d", g.blocks-g.IntN(2))
		}
	}
}
