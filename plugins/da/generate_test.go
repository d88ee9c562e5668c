package da_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A number is an integer value of a generated function.
type number struct {
	name string
	bits int
}

// A generator writes a random function of loops whose accesses fall around the middle of @cells.
type generator struct {
	*rand.Rand
	text     strings.Builder
	block    string // the current one
	names    int
	numbers  []number // that dominate the current block, the parameters first
	pointers []string
	accesses int
	loops    int
	tame     bool // subscripts are affine, so that more can be proved
}

const (
	generatedParams = 4
	generatedHead   = `target datalayout = "e-i64:64-n8:16:32:64"
@cells = global [8192 x i8] zeroinitializer
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define void @f(i64 %n, i32 %m, i64 %k, i8 %c) {
entry:
  %slot = alloca i32
  store i32 2, ptr %slot
  %middle = getelementptr inbounds i8, ptr @cells, i64 4096
`
)

func generate(random *rand.Rand) string {
	g := &generator{Rand: random, block: "entry", tame: random.IntN(3) > 0, pointers: []string{"%middle"}}
	g.numbers = []number{{"%n", 64}, {"%m", 32}, {"%k", 64}, {"%c", 8}}
	g.text.WriteString(generatedHead)
	for g.loop(1); g.accesses < 2 || g.oneIn(4); {
		g.statement(0)
	}
	g.line("ret void\n}")
	for _, name := range []string{"smin", "smax", "umin", "umax"} {
		for _, bits := range []int{8, 32, 64} {
			g.line("declare i%d @llvm.%s.i%[1]d(i%[1]d, i%[1]d)", bits, name)
		}
	}
	return g.text.String()
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, "  "+format+"\n", args...) }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) value(format string, args ...any) string {
	name := g.fresh("%v")
	g.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) start(block string) {
	fmt.Fprintf(&g.text, "%s:\n", block)
	g.block = block
}

func (g *generator) flags() string {
	return pick(g, "", "", "nsw", "nsw", "nsw", "nsw", "nuw nsw", "nuw")
}

func (g *generator) resize(x number, bits int) string {
	switch {
	case x.bits > bits:
		return g.value("trunc %s i%d %s to i%d", pick(g, "", "", "", "nsw"), x.bits, x.name, bits)
	case x.bits < bits:
		return g.value("%s i%d %s to i%d", pick(g, "sext", "sext", "sext", "zext", "zext", "zext nneg"), x.bits, x.name, bits)
	}
	return x.name
}

func (g *generator) parameter(bits int) string {
	return g.resize(g.numbers[g.IntN(generatedParams)], bits)
}

// variable prefers the latest numbers, which are the counters.
func (g *generator) variable(bits int) string {
	if len(g.numbers) == generatedParams || g.oneIn(6) {
		return g.parameter(bits)
	}
	return g.resize(pick(g, g.numbers[max(generatedParams, len(g.numbers)-4):]...), bits)
}

func (g *generator) expression(bits, depth int) string {
	if depth == 0 {
		return g.variable(bits)
	}
	x := g.expression(bits, depth-1)
	binary := func(op string, y any) string { return g.value("%s i%d %s, %v", op, bits, x, y) }
	kind := g.IntN(20)
	if g.tame {
		kind = pick(g, kind%12, kind%12, kind%4, 18)
	}
	switch kind {
	case 0, 1, 2, 3:
		return binary("add "+g.flags(), g.IntN(9)-3)
	case 4, 5, 6, 7:
		return binary(pick(g, "add ", "add ", "sub ")+g.flags(), g.expression(bits, depth-1))
	case 8, 9:
		return binary("mul "+g.flags(), pick(g, 2, 3, -1, -2, 8, 10))
	case 10, 11:
		x = binary("mul "+g.flags(), pick(g, g.parameter, g.parameter, g.variable)(bits))
		return binary("add "+g.flags(), g.variable(bits))
	case 12:
		x = binary("shl "+g.flags(), 1+g.IntN(2))
		return binary(pick(g, "or", "or", "or disjoint"), 1+g.IntN(3))
	case 13:
		return binary(pick(g, "sdiv", "udiv", "srem", "urem", "ashr", "lshr"), 1+g.IntN(5))
	case 14:
		return binary(pick(g, "and", "and", "xor"), pick(g, 1, 3, 6, 5, -1, -2, -4))
	case 15:
		return g.value("call i%d @llvm.%s.i%[1]d(i%[1]d %[3]s, i%[1]d %[4]s)", bits, pick(g, "smin", "smax", "umin", "umax"), x, g.variable(bits))
	case 16:
		y := g.variable(bits)
		cond := binary("icmp "+g.predicate(), y)
		if g.oneIn(2) {
			x, y = y, x
		}
		return g.value("select i1 %s, i%d %s, i%[2]d %[4]s", cond, bits, x, y)
	case 17: // a product that comes back to small numbers only by wrapping
		x = binary("mul", pick[int64](g, 1<<(bits-2), 1<<(bits-2)+1, 1<<(bits-1)-1))
		return binary("mul", pick(g, 2, 4))
	case 18:
		return binary("add nsw", g.resize(number{g.value("load i32, ptr %%slot"), 32}, bits))
	}
	narrow := pick(g, 8, 32)
	return g.resize(number{g.expression(narrow, depth-1), narrow}, bits)
}

func (g *generator) predicate() string {
	return pick(g, "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
}

func (g *generator) condition() string {
	bits := pick(g, 8, 32, 64, 64)
	bound := pick(g, fmt.Sprint(g.IntN(6)), g.variable(bits))
	cond := g.value("icmp %s i%d %s, %s", g.predicate(), bits, g.expression(bits, g.IntN(2)), bound)
	if g.oneIn(5) {
		return g.value(pick(g, "and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s"), cond, g.condition())
	}
	return cond
}

func (g *generator) address(element string) string {
	bits, base, flags := pick(g, 64, 64, 64, 32, 8), pick(g, g.pointers...), pick(g, "inbounds", "inbounds", "")
	if g.tame && g.oneIn(3) {
		return g.value("getelementptr %s %s, ptr %s, i64 %d", flags, element, g.pointers[len(g.pointers)-1], g.IntN(9)-4)
	}
	index := g.expression(bits, g.IntN(3))
	if g.oneIn(4) {
		return g.value("getelementptr %s [4 x %s], ptr %s, i%d %s, i64 %s", flags, element, base, bits, index, g.expression(64, g.IntN(2)))
	}
	return g.value("getelementptr %s %s, ptr %s, i%d %s", flags, element, base, bits, index)
}

func (g *generator) access() {
	g.accesses++
	t := pick(g, "i32", "i32", "i32", "i32", "i8", "i16", "i64")
	address := g.address(pick(g, t, t, t, "i8"))
	if g.tame && g.oneIn(2) {
		g.pointers = append(g.pointers, address)
	}
	switch g.IntN(14) {
	case 0:
		g.line("call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 %s, i1 false)", address, pick(g, "6", g.variable(64)))
	case 1:
		g.line("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 4, i1 false)", address, g.address(t))
	case 2:
		g.line("store i32 %s, ptr %%slot", g.variable(32))
	case 3, 4, 5, 6, 7:
		g.value("load %s, ptr %s, align 1", t, address)
	default:
		g.line("store %s 0, ptr %s, align 1", t, address)
	}
}

func (g *generator) statement(depth int) {
	switch n := g.IntN(24); {
	case n < 9 && depth < 3 && g.loops < 4:
		g.loop(depth + 1)
	case n < 13:
		g.when(g.condition(), func() { g.statement(depth) })
	case n == 13:
		g.tangle()
	default:
		g.access()
	}
}

// when runs the body under a condition, and merges a number and a pointer from both ways.
func (g *generator) when(cond string, body func()) {
	from, then, join, numbers, pointers := g.block, g.fresh("then"), g.fresh("join"), len(g.numbers), len(g.pointers)
	otherwise, before := g.variable(64), g.pointers[len(g.pointers)-1]
	g.line("br i1 %s, label %%%s, label %%%s", cond, then, join)
	g.start(then)
	body()
	taken := pick(g, otherwise, g.variable(64), g.value("add %s i64 %s, %s", g.flags(), otherwise, g.parameter(64)))
	after, last := g.pointers[len(g.pointers)-1], g.block
	g.line("br label %%%s", join)
	g.start(join)
	g.numbers, g.pointers = g.numbers[:numbers], g.pointers[:pointers]
	if merged := g.value("phi i64 [ %s, %%%s ], [ %s, %%%s ]", otherwise, from, taken, last); g.oneIn(3) {
		g.numbers = append(g.numbers, number{merged, 64})
	}
	if before != after {
		g.pointers = append(g.pointers, g.value("phi ptr [ %s, %%%s ], [ %s, %%%s ]", before, from, after, last))
	}
}

// tangle writes a cycle with two entries.
func (g *generator) tangle() {
	cond := g.condition()
	from, left, right, done := g.block, g.fresh("left"), g.fresh("right"), g.fresh("done")
	g.line("br i1 %s, label %%%s, label %%%s", cond, left, right)
	g.start(left)
	turn := g.value("phi i64 [ 0, %%%s ], [ %%%s.next, %%%[2]s ]", from, right)
	g.line("br label %%%s", right)
	g.start(right)
	turn = g.value("phi i64 [ 1, %%%s ], [ %s, %%%s ]", from, turn, left)
	g.numbers = append(g.numbers, number{turn, 64})
	g.access()
	g.line("%%%s.next = add nsw i64 %s, 1", right, turn)
	g.line("br i1 %s, label %%%s, label %%%s", g.value("icmp slt i64 %s, 2", turn), left, done)
	g.start(done)
}

// A course says how a counter runs.
type course struct {
	first, step, bound, test string
}

func (g *generator) course(bits int) course {
	limit := pick(g, fmt.Sprint(1+g.IntN(7)), g.parameter(bits), g.parameter(bits), g.variable(bits))
	switch low := pick(g, "0", "0", "0", "1", g.variable(bits)); g.IntN(10) {
	case 0:
		return course{limit, pick(g, "-1", "-1", "-2"), pick(g, "0", "0", "-2"), pick(g, "sgt", "sge", "ne", "ugt")}
	case 1: // from near the end of the signed or the unsigned numbers, and perhaps across it
		edge := pick[int64](g, 1<<(bits-1)-1, -1)
		return course{fmt.Sprint(edge - g.Int64N(5)), pick(g, "1", "2", "3"), pick(g, fmt.Sprint(edge), fmt.Sprint(-edge), "2"), pick(g, "ne", "ne", "slt", "ult")}
	case 2: // in long strides round the circle
		return course{low, fmt.Sprint(pick[int64](g, 1<<(bits-2), 3<<(bits-3), -1<<(bits-3))), pick(g, low, "0"), pick(g, "ne", "sge", "ugt")}
	case 3:
		return course{low, g.parameter(bits), limit, pick(g, "slt", "ult")}
	default:
		return course{low, pick(g, "1", "1", "1", "2", "3"), limit, pick(g, "slt", "slt", "sle", "ult", "samesign ult", "ne")}
	}
}

func (g *generator) loop(depth int) {
	g.loops++
	bits := pick(g, 64, 64, 64, 32, 32, 8)
	c := g.course(bits)
	if g.oneIn(3) {
		guard := g.value("icmp %s i%d %s, %s", c.test, bits, c.first, c.bound)
		g.when(guard, func() { g.countedLoop(depth, bits, c, true) })
	} else {
		g.countedLoop(depth, bits, c, g.oneIn(2))
	}
}

// countedLoop also steps a second number and a pointer, which may take up where an inner loop left off.
func (g *generator) countedLoop(depth, bits int, c course, rotated bool) {
	from, head := g.block, g.fresh("loop")
	firstSum, firstPointer, sumBits := g.variable(64), pick(g, g.pointers...), pick(g, 8, 32, 64)
	firstSum = g.resize(number{firstSum, 64}, sumBits)
	phi := func(t, first, name string) string {
		return g.value("phi %s [ %s, %%%s ], [ %%%s.%s, %%%[4]s.latch ]", t, first, from, head, name)
	}
	g.line("br label %%%s", head)
	g.start(head)
	counter := phi(fmt.Sprint("i", bits), c.first, "next")
	sum, pointer := phi(fmt.Sprint("i", sumBits), firstSum, "sum"), phi("ptr", firstPointer, "pointer")
	if g.oneIn(2) {
		g.numbers, g.pointers = append(g.numbers, number{sum, sumBits}), append(g.pointers, pointer)
	}
	g.numbers = append(g.numbers, number{counter, bits})
	numbers, pointers := slices.Clip(g.numbers), slices.Clip(g.pointers)
	continueIf := func(cond, to string) { g.line("br i1 %s, label %%%s, label %%%s.exit", cond, to, head) }
	if !rotated {
		continueIf(g.value("icmp %s i%d %s, %s", c.test, bits, counter, c.bound), head+".body")
		g.start(head + ".body")
	}
	if g.oneIn(8) {
		continueIf(g.condition(), head+".rest")
		g.start(head + ".rest")
	}
	for g.statement(depth); g.accesses < 5 && g.oneIn(2); {
		g.statement(depth)
	}
	lastPointer := g.pointers[len(g.pointers)-1]
	g.line("br label %%%s.latch", head)
	g.start(head + ".latch")
	g.line("%%%s.next = add %s i%d %s, %s", head, g.flags(), bits, counter, c.step)
	g.line("%%%s.sum = add %s i%d %s, %s", head, g.flags(), sumBits, pick(g, sum, sum, g.variable(sumBits)), pick(g, "1", "2", "100", g.variable(sumBits)))
	g.line("%%%s.pointer = getelementptr %s i32, ptr %s, i64 %s", head, pick(g, "inbounds", ""),
		pick(g, pointer, lastPointer), pick(g, "1", "1", "-2", g.variable(64)))
	if rotated {
		continueIf(g.value("icmp %s i%d %%%s.next, %s", c.test, bits, head, c.bound), head)
	} else {
		g.line("br label %%%s", head)
	}
	g.start(head + ".exit")
	g.numbers, g.pointers = numbers, pointers
}
