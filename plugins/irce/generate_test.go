package irce_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/llpass/llpass/framework/passtest"
)

// Every iteration leaves its mark in @trace, and a failure reports which check failed
// and where, so that a wrong iteration cannot go unseen.
const prologue = `target datalayout = "e-i64:64-n8:16:32:64"

@trace = global i32 0
@bytes = global [1024 x i8] zeroinitializer

declare void @fail(i32, i32, i32) cold

define i32 @f(i8 %start, i8 %bound, i8 %len, i8 %len2, i8 %off, i8 %stride, i8 %rows, i8 %data) {
entry:
  %buffer = getelementptr i8, ptr @bytes, i64 512
`

// A generator writes one checked loop, perhaps inside another.
type generator struct {
	*rand.Rand
	head, body, tail strings.Builder // the entry block, the loops, and the blocks that they leave to
	names            int
	bits             int  // of the counters
	nested           bool // there is an outer loop, whose counter is %row
	falling          bool
	plain            bool // only what a front end would write, so that the checks mostly pass
	huge             bool // lengths and strides fill the top bits, so that wide products overflow too
	sum              string
	block            string
}

func generate(seed uint64) passtest.Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 6)), bits: 8}
	if g.chance(3) {
		g.bits = []int{16, 32, 64, 64}[g.IntN(4)]
	}
	g.nested, g.falling, g.plain = g.chance(3), g.chance(3), g.chance(2)
	g.huge = g.bits > 8 && g.chance(2)
	g.nest()
	c := passtest.Case{IR: prologue + g.head.String() + g.body.String() + g.tail.String() + "}\n", MaxSteps: 12000}
	if g.chance(2) {
		c.Options = "skip-profitability-checks"
	}
	for range 10 {
		c.Calls = append(c.Calls, g.call())
	}
	return c
}

// call picks arguments with which checks tend to pass, and moves some to the extremes.
func (g *generator) call() string {
	low, high := g.IntN(4), 4+g.IntN(40)
	length := func() int {
		return []int{high + g.IntN(5) - 2, 2*high + g.IntN(5) - 2, 127, 255, g.IntN(256)}[g.IntN(5)]
	}
	args := []int{low, high, length(), length(), g.IntN(5) - 1, 1 + g.IntN(3), 1 + g.IntN(3), g.IntN(256)}
	if g.falling {
		args[0], args[1] = high, low
	}
	for range g.IntN(5) {
		args[g.IntN(len(args)-2)] = []int{0, 128}[g.IntN(2)] + g.IntN(7) - 3
	}
	spelled := make([]string, len(args))
	for i, n := range args {
		spelled[i] = fmt.Sprintf("i8 %d", int8(n))
	}
	if g.chance(12) {
		spelled[2+g.IntN(3)] = "i8 poison"
	}
	return "@f(" + strings.Join(spelled, ", ") + ")"
}

func (g *generator) chance(oneIn int) bool { return g.IntN(oneIn) == 0 }

// odd is chance for what only a hostile loop has.
func (g *generator) odd(oneIn int) bool { return !g.plain && g.chance(oneIn) }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name() string {
	g.names++
	return fmt.Sprintf("n%d", g.names)
}

func (g *generator) emit(format string, args ...any) {
	fmt.Fprintf(&g.body, "  "+format+"\n", args...)
}

func (g *generator) define(in *strings.Builder, format string, args ...any) string {
	name := "%" + g.name()
	fmt.Fprintf(in, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) value(format string, args ...any) string {
	return g.define(&g.body, format, args...)
}

func (g *generator) label(name string) {
	g.block = name
	fmt.Fprintf(&g.body, "%s:\n", name)
}

func (g *generator) resize(in *strings.Builder, v string, from, to int) string {
	switch {
	case from == to:
		return v
	case from > to:
		return g.define(in, "trunc i%d %s to i%d", from, v, to)
	}
	return g.define(in, "%s i%d %s to i%d", g.pick("zext", "sext"), from, v, to)
}

// invariant returns a parameter at some width, or now and then a constant.
func (g *generator) invariant(param string, bits int, constants ...string) string {
	if len(constants) > 0 && g.chance(4) {
		return g.pick(constants...)
	}
	v := g.resize(&g.head, param, 8, bits)
	if g.huge && bits > 8 && param != "%start" && param != "%bound" && param != "%rows" {
		return g.define(&g.head, "shl i%d %s, %d", bits, v, bits-8+4*g.IntN(2))
	}
	return v
}

func (g *generator) flags() string { return g.pick("", "", "", "nsw ", "nuw ") }

func (g *generator) nest() {
	g.emit("br label %%outer")
	g.label("outer")
	if g.nested {
		g.emit("%%row = phi i%d [ 0, %%entry ], [ %%row.next, %%outer.latch ]", g.bits)
		g.emit("%%row.next = add i%d %%row, 1", g.bits)
		if g.chance(3) {
			g.stayIf(g.value("icmp ult i%d %%row, %s", g.bits, g.invariant("%rows", g.bits)), "done")
		}
	}
	g.loop()
	g.label("outer.latch")
	g.emit("store i32 %s, ptr @trace", g.sum)
	if g.nested {
		if g.chance(3) {
			g.stayIf(g.value("icmp ult i%d %%row, %s", g.bits, g.invariant("%len2", g.bits)), g.failure("0"))
		}
		again := g.value("icmp %s i%d %%row.next, %s", g.pick("ult", "slt", "ne", "ule"), g.bits, g.invariant("%rows", g.bits))
		block := g.block
		g.emit("br i1 %s, label %%outer, label %%done", again)
		text := strings.Replace(g.body.String(), "%row.next, %outer.latch", "%row.next, %"+block, 1)
		g.body.Reset()
		g.body.WriteString(text)
	} else {
		g.emit("br label %%done")
	}
	g.label("done")
	g.emit("ret i32 0")
}

func (g *generator) loop() {
	step := g.pick("1", "1", "1", "2", "3", g.invariant("%stride", g.bits))
	if g.odd(10) {
		step = g.pick("64", "127", "128", "0")
	}
	start := g.invariant("%start", g.bits, map[bool]string{false: "0", true: "40"}[g.falling])
	if g.nested && g.chance(5) {
		start = g.value("add i%d %s, %%row", g.bits, start)
	}
	seed, from := g.value("load i32, ptr @trace"), g.block
	g.emit("br label %%loop")
	g.label("loop")
	g.emit("%%i = phi i%d [ %s, %%%s ], [ %%next, %%latch ]", g.bits, start, from)
	g.emit("%%sum = phi i32 [ %s, %%%s ], [ %%sum.next, %%latch ]", seed, from)
	g.emit("%%next = %s %si%d %%i, %s", map[bool]string{false: "add", true: "sub"}[g.falling], g.flags(), g.bits, step)
	g.emit("%%mark = add i32 %s, 0", g.resize(&g.body, "%i", g.bits, 32))
	g.emit("%%sum.next = add i32 %s, %%mark", g.value("mul i32 %%sum, 31"))
	g.sum = "%sum.next"

	atTop := g.chance(4)
	if atTop {
		g.stayIf(g.counted("%i"), "outer.latch")
	}
	for range 1 + g.IntN(3) {
		g.statement(2)
	}
	g.emit("br label %%latch")
	g.label("latch")
	if atTop {
		g.emit("br label %%loop")
		return
	}
	g.branch(g.counted(g.pick("%next", "%next", "%i")), "loop", "outer.latch")
}

// counted returns the condition on which the loop goes on.
func (g *generator) counted(counter string) string {
	pred := g.pick("ult", "slt", "ule", "sle", "ne")
	if g.falling != g.odd(10) {
		pred = strings.Replace(pred, "l", "g", 1)
	}
	bits := g.bits
	if g.chance(6) {
		bits = []int{8, 32}[g.IntN(2)]
	}
	bound := g.invariant("%bound", bits, map[bool]string{false: "30", true: "0"}[g.falling])
	counter = g.resize(&g.body, counter, g.bits, bits)
	if g.chance(10) { // a bound that comes to meet the counter
		bound = g.value("sub i%d %s, %s", bits, bound, counter)
	}
	more := g.value("icmp %s i%d %s, %s", pred, bits, counter, bound)
	switch g.IntN(12) {
	case 0:
		return g.join(more, g.check())
	case 1:
		return g.join(more, g.dataTest())
	}
	return more
}

func (g *generator) statement(depth int) {
	switch kind := g.IntN(10); {
	case kind < 1:
		g.neighbours()
	case kind < 5:
		g.stayIf(g.condition(), g.failure("%mark"))
	case kind < 6:
		g.stayIf(g.condition(), "outer.latch")
	case kind < 7:
		g.stayIf(g.dataTest(), g.pick("outer.latch", g.failure("%mark")))
	case depth > 0:
		then, otherwise, join := g.name(), g.name(), g.name()
		g.branch(g.pick(g.condition(), g.condition(), g.dataTest()), then, otherwise)
		for _, arm := range []string{then, otherwise} {
			g.label(arm)
			if g.chance(2) {
				g.statement(depth - 1)
			}
			g.emit("br label %%%s", join)
		}
		g.label(join)
	}
	if g.chance(2) || depth < 2 {
		old := g.value("mul i32 %s, 33", g.value("load i32, ptr @bytes, align 1"))
		g.emit("store i32 %s, ptr @bytes, align 1", g.value("add i32 %s, %s", old, g.value("xor i32 %%mark, %d", g.names)))
	}
}

// neighbours checks indices that differ by constants against one length, as a stencil does.
func (g *generator) neighbours() {
	index, bits := g.index()
	pred, limit := g.pick("ult", "ult", "slt", "ne"), g.invariant("%len", bits)
	for range 3 {
		near := g.value("add i%d %s, %d", bits, index, g.IntN(5)-2)
		g.stayIf(g.value("icmp %s i%d %s, %s", pred, bits, near, limit), g.failure("%mark"))
	}
}

func (g *generator) stayIf(cond, otherwise string) {
	next := g.name()
	g.branch(cond, next, otherwise)
	g.label(next)
}

func (g *generator) branch(cond, then, otherwise string) {
	if g.chance(3) {
		cond, then, otherwise = g.value("xor i1 %s, true", cond), otherwise, then
	}
	g.emit("br i1 %s, label %%%s, label %%%s", cond, then, otherwise)
}

// failure writes a cold block that reports where the loop was.
func (g *generator) failure(where string) string {
	label := g.name()
	fmt.Fprintf(&g.tail, "%s:\n  call void @fail(i32 %d, i32 %s, i32 %s)\n  ret i32 %d\n", label, g.names, where, g.sum, g.names)
	return label
}

func (g *generator) dataTest() string {
	return g.value("icmp ne i8 %s, 0", g.value("and i8 %s, %%data", g.value("trunc i32 %s to i8", g.sum)))
}

func (g *generator) condition() string {
	switch g.IntN(8) {
	case 0, 1:
		return g.join(g.check(), g.check())
	case 2:
		return g.join(g.dataTest(), g.check())
	}
	return g.check()
}

func (g *generator) join(a, b string) string {
	switch {
	case g.odd(4):
		return g.value("or i1 %s, %s", a, b)
	case g.chance(3):
		return g.value("and i1 %s, %s", a, b)
	case g.chance(2):
		either := g.value("select i1 %s, i1 true, i1 %s", g.value("xor i1 %s, true", a), g.value("xor i1 %s, true", b))
		return g.value("xor i1 %s, true", either)
	}
	return g.value("select i1 %s, i1 %s, i1 false", a, b)
}

// check compares an index that moves with the counter to a length or a lower bound.
func (g *generator) check() string {
	index, bits := g.index()
	pred, limit := g.pick("ult", "ult", "ult", "slt", "ule", "sle", "ne"), g.invariant(g.pick("%len", "%len2"), bits, "100", "127")
	if g.chance(5) {
		pred, limit = g.pick("sge", "sgt", "uge", "ugt", "ne"), g.invariant("%off", bits, "0", "-1", "2")
	}
	if g.odd(20) {
		pred = "eq"
	}
	t := fmt.Sprintf("i%d", bits)
	if g.chance(8) {
		t, index = "ptr", g.value("getelementptr i8, ptr %%buffer, i%d %s", bits, index)
		limit = g.define(&g.head, "getelementptr i8, ptr %%buffer, i%d %s", bits, limit)
	}
	if g.chance(3) {
		swapped := strings.NewReplacer("gt", "lt", "lt", "gt", "ge", "le", "le", "ge").Replace(pred)
		return g.value("icmp %s %s %s, %s", swapped, t, limit, index)
	}
	return g.value("icmp %s %s %s, %s", pred, t, index, limit)
}

func (g *generator) index() (index string, bits int) {
	index, bits = g.pick("%i", "%i", "%next"), g.bits
	for range g.IntN(4) {
		switch kind := g.IntN(8); {
		case kind < 2:
			index = g.value("add %si%d %s, %s", g.flags(), bits, index, g.pick("1", "2", "-1", g.invariant("%off", bits)))
		case kind < 3:
			index = g.value("sub %si%d %s, %s", g.flags(), bits, g.invariant(g.pick("%start", "%bound"), bits, "50"), index)
		case kind < 4 || g.huge && kind < 6:
			index = g.value("mul %si%d %s, %s", g.flags(), bits, index, g.pick("2", "3", g.invariant("%stride", bits)))
		case kind < 5 && g.odd(2):
			index = g.value("%s i%d %s, 1", g.pick("shl", "lshr", "or", "xor"), bits, index)
		case kind < 7 && g.nested:
			row := g.value("mul i%d %s, %s", bits, g.resize(&g.body, "%row", g.bits, bits), g.invariant("%stride", bits, "7", "-3"))
			index = g.value("add %si%d %s, %s", g.flags(), bits, index, row)
		case kind >= 6:
			to := []int{8, 16, 64}[g.IntN(3)]
			index, bits = g.resize(&g.body, index, bits, to), to
		}
	}
	return index, bits
}
