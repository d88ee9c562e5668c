package loopnest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator writes a loop nest as clang does before it optimises, with every variable in a slot.
// Its three arrays are cut from @cells wherever the caller likes, and so are the sizes that it reads from memory.
type generator struct {
	*rand.Rand
	text, slots strings.Builder
	names       int

	element  string // the type of the arrays
	integer  string // that of the counters
	signed   bool
	inMemory bool // the sizes are read where they are used
	fixedRow bool
	table    bool // the rows of b are reached through pointers
	wild     bool // subscripts and statements that seldom allow another order
	room     int  // the usual size is below this

	counters []string // the slots of the loops that are open, outermost first
	scalars  []string // those that hold an element
}

const cellCount = 1600

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, "  "+format+"\n", args...) }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) let(format string, args ...any) string {
	name := g.fresh("%v")
	g.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) label(name string) { fmt.Fprintf(&g.text, "%s:\n", name) }

func (g *generator) slot(t, initial string) string {
	name := g.fresh("%slot")
	fmt.Fprintf(&g.slots, "  %s = alloca %s\n  store %[2]s zeroinitializer, ptr %[1]s\n", name, t)
	g.line("store %s %s, ptr %s", t, initial, name)
	return name
}

func (g *generator) isFloat() bool { return g.element[0] != 'i' }

func bitsOf(t string) (bits int) {
	_, _ = fmt.Sscanf(t, "i%d", &bits)
	return bits
}

func (g *generator) resize(x, from, to string) string {
	switch {
	case bitsOf(from) > bitsOf(to):
		return g.let("trunc %s %s to %s", from, x, to)
	case from == to:
		return x
	case g.signed:
		return g.let("sext %s %s to %s", from, x, to)
	}
	return g.let("zext %s %s to %s", from, x, to)
}

// arithmetic is as C has it: signed numbers of an int's width or more must not overflow.
func (g *generator) arithmetic(op, t, x string, y any) string {
	if g.signed && bitsOf(t) >= 32 {
		op += " nsw"
	}
	return g.let("%s %s %s, %v", op, t, x, y)
}

// size returns one of the three bounds, or for 3 the length of a row.
func (g *generator) size(i int) string {
	if g.inMemory {
		return g.let("load %s, ptr %s, align 1", g.integer, g.let("getelementptr inbounds i64, ptr %%sizes, i64 %d", i))
	}
	return g.resize(fmt.Sprintf("%%size%d", i), "i64", g.integer)
}

func (g *generator) counter(level int) string {
	return g.let("load %s, ptr %s", g.integer, g.counters[level])
}

// promoted returns the type in which indices are worked out.
func (g *generator) promoted() string { return fmt.Sprint("i", max(bitsOf(g.integer), 32)) }

func (g *generator) subscript(level int) string {
	t := g.promoted()
	x := g.resize(g.counter(level), g.integer, t)
	if !g.wild || !g.oneIn(3) {
		return x
	}
	switch g.IntN(7) {
	case 0:
		return g.arithmetic("add", t, x, g.resize(g.counter(g.IntN(len(g.counters))), g.integer, t))
	case 1:
		return g.arithmetic("sub", t, fmt.Sprint(g.room), x)
	case 2:
		return g.let("%s %s %s, %d", pick(g, "and", "lshr", "shl"), t, x, pick(g, 1, 3))
	}
	return g.arithmetic("add", t, x, pick(g, 1, 1, -1, 2))
}

// address returns an element of an array. A level below 0 leaves that subscript out.
func (g *generator) address(array string, row, column int) string {
	t, gep := g.promoted(), "getelementptr "+pick(g, "inbounds ", "inbounds ", "")
	index := "0"
	if column >= 0 {
		index = g.subscript(column)
	}
	switch {
	case row < 0:
	case g.table && array == "%b":
		array = g.let("load ptr, ptr %s", g.let("getelementptr inbounds ptr, ptr %%table, i64 %s", g.resize(g.subscript(row), t, "i64")))
	case g.fixedRow:
		return g.let("%s[%d x %s], ptr %s, i64 %s, i64 %s", gep, g.room-1, g.element, array, g.resize(g.subscript(row), t, "i64"), g.resize(index, t, "i64"))
	default:
		index = g.arithmetic("add", t, g.arithmetic("mul", t, g.subscript(row), g.resize(g.size(3), g.integer, t)), index)
	}
	return g.let("%s%s, ptr %s, i64 %s", gep, g.element, array, g.resize(index, t, "i64"))
}

// read favours walking down a column.
func (g *generator) read() string {
	array, inner := pick(g, "%a", "%a", "%b"), len(g.counters)-1
	if g.wild && g.oneIn(2) {
		array = "%c"
	}
	other := g.IntN(max(inner, 1))
	levels := pick(g, [2]int{inner, other}, [2]int{inner, other}, [2]int{inner, other}, [2]int{other, inner}, [2]int{-1, inner}, [2]int{-1, other})
	return g.let("load %s, ptr %s", g.element, g.address(array, levels[0], levels[1]))
}

func (g *generator) combine(x, y string) string {
	if g.isFloat() {
		return g.let("%s %s %s, %s", pick(g, "fadd", "fadd", "fsub", "fmul"), g.element, x, y)
	}
	return g.let("%s %s %s, %s", pick(g, "add", "add", "add", "sub", "mul", "xor"), g.element, x, y)
}

func (g *generator) expression() string {
	x := g.read()
	for g.oneIn(2) {
		switch kind := g.IntN(8); {
		case kind == 0 && len(g.scalars) > 1:
			x = g.combine(x, g.let("load %s, ptr %s", g.element, pick(g, g.scalars[1:]...)))
		case kind == 1 && g.isFloat():
			x = g.combine(x, g.let("sitofp %s %s to %s", g.integer, g.counter(g.IntN(len(g.counters))), g.element))
		case kind == 1:
			x = g.combine(x, g.resize(g.counter(g.IntN(len(g.counters))), g.integer, g.element))
		default:
			x = g.combine(x, g.read())
		}
	}
	return x
}

func (g *generator) update(address string) {
	x := g.expression()
	g.line("store %s %s, ptr %s", g.element, g.combine(g.let("load %s, ptr %s", g.element, address), x), address)
}

// target returns an element of the array that is written, which the given level and the one round it pick.
func (g *generator) target(level int) string {
	if level == 0 || g.oneIn(5) {
		return g.address("%c", -1, level)
	}
	if g.oneIn(2) {
		return g.address("%c", level, level-1)
	}
	return g.address("%c", level-1, level)
}

func (g *generator) when(body func()) {
	var cond string
	switch kind := g.IntN(3); {
	case kind == 0 && g.isFloat():
		cond = g.let("fcmp olt %s %s, 0.0", g.element, g.read())
	case kind == 0:
		cond = g.let("icmp slt %s %s, 0", g.element, g.read())
	case kind == 1:
		cond = g.let("icmp %s %s %s, %d", pick(g, "ne", "sgt", "ult"), g.integer, g.counter(g.IntN(len(g.counters))), 1+g.IntN(5))
	default:
		cond = g.let("icmp ne %s %s, 5", g.integer, g.size(g.IntN(3)))
	}
	then, done := g.fresh("then"), g.fresh("done")
	g.line("br i1 %s, label %%%s, label %%%s", cond, then, done)
	g.label(then)
	body()
	g.line("br label %%%s", done)
	g.label(done)
}

// statement writes one for an innermost loop.
func (g *generator) statement() {
	level := len(g.counters) - 1
	switch kind := g.IntN(12); {
	case kind < 5 && len(g.scalars) > 1:
		g.update(g.scalars[len(g.scalars)-1])
	case kind < 8:
		g.update(g.target(level - 1))
	case kind == 8:
		g.when(g.statement)
	case kind == 9 && (g.wild || !g.isFloat()):
		g.update(g.scalars[0])
	default:
		x := g.expression()
		g.line("store %s %s, ptr %s", g.element, x, g.target(level))
	}
}

// body writes that of the innermost open loop, with so many levels still to come.
func (g *generator) body(levels int) {
	if levels == 0 {
		g.statement()
		for g.oneIn(4) {
			g.statement()
		}
		return
	}
	level, scalars := len(g.counters)-1, len(g.scalars)
	for first := true; first || g.oneIn(5); first = false {
		if g.oneIn(6) {
			g.update(g.target(level))
		}
		if levels == 1 && !g.oneIn(4) || g.oneIn(5) {
			g.scalars = append(g.scalars, g.slot(g.element, pick(g, "zeroinitializer", g.read())))
		}
		if g.oneIn(10) {
			g.when(func() { g.loop(levels - 1) })
		} else {
			g.loop(levels - 1)
		}
		if len(g.scalars) > scalars {
			sum := g.let("load %s, ptr %s", g.element, g.scalars[len(g.scalars)-1])
			g.line("store %s %s, ptr %s", g.element, sum, g.target(level))
		}
	}
	if g.oneIn(6) {
		g.update(g.scalars[0])
	}
	g.scalars = g.scalars[:scalars]
}

func (g *generator) loop(levels int) {
	t, level := g.integer, len(g.counters)
	start, step, test := "0", 1, "lt"
	bound := func() string { return g.size(level) }
	switch kind := g.IntN(16); {
	case kind == 0:
		start = "1"
	case kind == 1:
		start, step, test = g.size(level), -1, "gt"
		bound = func() string { return "0" }
	case kind == 2:
		step = 2
	case kind == 3:
		test = "le"
	case kind == 4:
		bound = func() string { return fmt.Sprint(g.room - 2) }
	case kind < 7 && level > 0:
		bound = func() string { return g.counter(level - 1) }
		test = pick(g, "lt", "le")
	case kind == 7 && level > 0:
		start = g.arithmetic("add", t, g.counter(level-1), g.IntN(2))
	}
	if g.signed {
		test = "s" + test
	} else {
		test = "u" + test
	}
	g.counters = append(g.counters, g.slot(t, start))
	head := g.fresh("loop")
	g.line("br label %%%s", head)
	g.label(head)
	g.line("br i1 %s, label %%%s.body, label %%%[2]s.done", g.let("icmp %s %s %s, %s", test, t, g.counter(level), bound()), head)
	g.label(head + ".body")
	g.body(levels)
	g.line("store %s %s, ptr %s", t, g.arithmetic("add", t, g.counter(level), step), g.counters[level])
	g.line("br label %%%s", head)
	g.label(head + ".done")
	if g.oneIn(8) {
		g.line("store %s %s, ptr @last", t, g.counter(level))
	}
	g.counters = g.counters[:level]
}

func (g *generator) cells() string {
	values := make([]string, cellCount)
	for i := range values {
		values[i] = fmt.Sprintf("%s %d", g.element, g.IntN(19)-9)
		if g.isFloat() { // of many magnitudes, so that the order of a sum shows
			values[i] = fmt.Sprintf("%s %f", g.element, float64(g.IntN(19)-9)*pick(g, 0.125, 0.5, 1, 1, 1, 65536))
		}
	}
	return strings.Join(values, ", ")
}

// call returns one with arrays that are apart and sizes that fit, or with some of that upset.
func (g *generator) call(upset bool) string {
	const margin = 60
	part := (cellCount - 2*margin) / 3
	offsets := []int{margin, margin + part, margin + 2*part, cellCount - 40}
	sizes := []int{0, 0, 0, g.room - 1 + g.IntN(2)}
	for i := range 3 {
		sizes[i] = g.room - 2 - g.IntN(4)
	}
	for ; upset; upset = g.oneIn(3) {
		switch g.IntN(6) {
		case 0, 1: // the ends of the arrays meet, just miss or lie on top of each other
			extent := pick(g, 0, 0, sizes[g.IntN(3)], (sizes[g.IntN(3)]-1)*sizes[3]+sizes[g.IntN(3)])
			offsets[2] = max(offsets[g.IntN(2)]+pick(g, 1, -1)*extent+g.IntN(5)-2, margin)
		case 2:
			sizes[3] = pick(g, 0, 1, -1, 3, sizes[g.IntN(3)]-g.IntN(2), g.room/2)
		case 3:
			offsets[3] = offsets[2] + g.IntN(2*g.room)
		default:
			sizes[g.IntN(3)] = pick(g, 0, 0, 1, 2, 3, 4, -1, -128, 256+g.room/2, g.room+1)
		}
	}
	var args []string
	for _, n := range slices.Concat(offsets, sizes) {
		args = append(args, fmt.Sprint("i64 ", n))
	}
	return "@run(" + strings.Join(args, ", ") + ")"
}

// generate returns a module and calls of it, of which the first is plain. Sizes are a little below room.
func generate(seed uint64, room int) (module string, calls []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), room: room}
	g.element = pick(g, "double", "double", "float", "i32", "i32", "i8", "i64")
	g.integer = pick(g, "i32", "i32", "i32", "i64", "i64", "i16", "i8")
	g.signed, g.inMemory = g.oneIn(2), g.oneIn(4)
	g.fixedRow, g.wild = g.oneIn(4), g.oneIn(3)
	g.table = g.oneIn(3)
	g.scalars = []string{g.slot(g.element, "zeroinitializer")}
	g.loop(pick(g, 1, 1, 2))
	g.line("ret %s %s", g.element, g.let("load %s, ptr %s", g.element, g.scalars[0]))
	for i := range 8 {
		calls = append(calls, g.call(i > 1))
	}
	return strings.NewReplacer(
		"ELEMENT", g.element, "COUNT", fmt.Sprint(cellCount), "CELLS", g.cells(), "SLOTS", g.slots.String(), "BODY", g.text.String(),
		"ROWS", fmt.Sprint(room-1), "SIZES", pick(g, "ptr", "ptr dereferenceable(32)"),
	).Replace(frame), calls
}

const frame = `target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@cells = global [COUNT x ELEMENT] [CELLS]
@last = global i64 0
@rows = global [48 x ptr] zeroinitializer

define ELEMENT @f(ptr %a, ptr %b, ptr %c, ptr %table, SIZES %sizes, i64 %size0, i64 %size1, i64 %size2, i64 %size3) nofree nosync {
entry:
SLOTSBODY}

define ELEMENT @run(i64 %at.a, i64 %at.b, i64 %at.c, i64 %at.sizes, i64 %size0, i64 %size1, i64 %size2, i64 %size3) {
  %a = getelementptr ELEMENT, ptr @cells, i64 %at.a
  %b = getelementptr ELEMENT, ptr @cells, i64 %at.b
  %c = getelementptr ELEMENT, ptr @cells, i64 %at.c
  %sizes = getelementptr ELEMENT, ptr @cells, i64 %at.sizes
  %one = insertvalue [4 x i64] poison, i64 %size0, 0
  %two = insertvalue [4 x i64] %one, i64 %size1, 1
  %three = insertvalue [4 x i64] %two, i64 %size2, 2
  %four = insertvalue [4 x i64] %three, i64 %size3, 3
  store [4 x i64] %four, ptr %sizes, align 1
  br label %fill
fill:
  %i = phi i64 [ 0, %0 ], [ %next, %fill ]
  %shuffled = mul i64 %i, 7
  %which = urem i64 %shuffled, ROWS
  %offset = mul i64 %which, %size3
  %row = getelementptr ELEMENT, ptr %b, i64 %offset
  %entry = getelementptr ptr, ptr @rows, i64 %i
  store ptr %row, ptr %entry
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 48
  br i1 %more, label %fill, label %go
go:
  %table = getelementptr ptr, ptr @rows, i64 1
  %result = call ELEMENT @f(ptr %a, ptr %b, ptr %c, ptr %table, ptr %sizes, i64 %size0, i64 %size1, i64 %size2, i64 %size3)
  ret ELEMENT %result
}
`
