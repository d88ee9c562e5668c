package dfajt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a random state machine as a front end would, with its variables in stack slots.
type generator struct {
	*rand.Rand
	text   strings.Builder
	names  int
	typ    string // of the states
	states []int

	inMemory bool // the first state's slot escapes, and so is not promoted
}

// generate returns a module whose @f(i32 seed, i32 steps) folds all that it does into its result.
func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 4))}
	g.typ = pick(g, "i8", "i32", "i32", "i64", "i128")
	first, stride := pick(g, 0, 0, 0, 1, -2, 120), pick(g, 1, 1, 1, 3)
	for i := range 2 + g.IntN(8) {
		g.states = append(g.states, int(int8(first+i*stride)))
	}

	var table []string
	for range 8 {
		table = append(table, fmt.Sprintf("%s %d", g.typ, g.state()))
	}
	g.line("@table = constant [8 x %s] [%s]", g.typ, strings.Join(table, ", "))
	g.line("@escaped = internal global ptr null")
	g.line("define void @bump() {\n%%p = load ptr, ptr @escaped\n%%b = load i8, ptr %%p\n%%c = xor i8 %%b, 1\nstore i8 %%c, ptr %%p\nret void\n}")
	g.line("define i32 @f(i32 %%seed, i32 %%steps) {\nentry:")
	g.line("%%s = alloca %s\n%%t = alloca %s\n%%sum = alloca i32\n%%left = alloca i32", g.typ, g.typ)
	g.line("store i32 %%seed, ptr %%sum")
	if g.inMemory = g.IntN(6) == 0; g.inMemory {
		g.line("store ptr %%s, ptr @escaped")
	}
	for _, slot := range []string{"%s", "%t"} {
		if g.IntN(4) == 0 {
			g.store(slot, g.unknown())
		} else {
			g.store(slot, g.state())
		}
	}
	for range pick(g, 1, 1, 1, 2) {
		g.loop()
	}
	g.line("br label %%exit\nexit:")
	g.mixSlot("%s")
	g.line("ret i32 %s\n}", g.value("load i32, ptr %%sum"))
	return g.text.String()
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) label() string {
	g.names++
	return fmt.Sprint("b", g.names)
}

func (g *generator) value(format string, args ...any) string {
	g.names++
	g.line("%%v%d = %s", g.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", g.names)
}

// fallInto ends the current block by starting the next.
func (g *generator) fallInto(label string) { g.line("br label %%%s\n%s:", label, label) }

func (g *generator) state() int               { return pick(g, g.states...) }
func (g *generator) load(slot string) string  { return g.value("load %s, ptr %s", g.typ, slot) }
func (g *generator) store(slot string, v any) { g.line("store %s %v, ptr %s", g.typ, v, slot) }

// resize converts between the type of the states and i32.
func (g *generator) resize(v, from, to string) string {
	switch {
	case from == to:
		return v
	case to == "i8", to == "i32" && from != "i8":
		return g.value("trunc %s %s to %s", from, v, to)
	}
	return g.value("%s %s %s to %s", pick(g, "zext", "sext"), from, v, to)
}

func (g *generator) mix(v any) {
	scaled := g.value("mul i32 %s, 1664525", g.value("load i32, ptr %%sum"))
	g.line("store i32 %s, ptr %%sum", g.value("add i32 %s, %v", scaled, v))
}

func (g *generator) mixSlot(slot string) { g.mix(g.resize(g.load(slot), g.typ, "i32")) }

// input returns an i32 below 8 that the pass cannot know.
func (g *generator) input() string {
	return g.value("and i32 %s, 7", g.value("lshr i32 %s, %d", g.value("load i32, ptr %%sum"), 8+g.IntN(20)))
}

func (g *generator) unknown() string {
	return g.value("add %s %s, %d", g.typ, g.resize(g.input(), "i32", g.typ), g.states[0])
}

func (g *generator) condition() string {
	if g.IntN(5) == 0 {
		return g.value("icmp %s %s %s, %d", pick(g, "eq", "ne", "ult", "sgt"), g.typ, g.load(pick(g, "%s", "%t")), g.state())
	}
	return g.value("icmp ult i32 %s, %d", g.input(), 1+g.IntN(7))
}

// nextState returns an expression for the state in slot.
func (g *generator) nextState(slot string, depth int) string {
	switch n := g.IntN(24); {
	case n < 5 && depth > 0:
		x, y := g.nextState(slot, depth-1), g.nextState(slot, depth-1)
		return g.value("select i1 %s, %s %s, %s %s", g.condition(), g.typ, x, g.typ, y)
	case n == 5:
		return g.value("%s i1 %s to %s", pick(g, "zext", "sext"), g.condition(), g.typ)
	case n == 6 || n == 7:
		return g.value("%s %s %s, 1", pick(g, "add", "add", "sub", "xor"), g.typ, g.load(slot))
	case n == 8:
		index := g.value("and %s %s, 7", g.typ, g.load(slot))
		return g.load(g.value("getelementptr inbounds [8 x %s], ptr @table, i32 0, %s %s", g.typ, g.typ, index))
	case n == 9:
		return g.unknown()
	case n == 10:
		return g.load(pick(g, "%s", "%t"))
	case n == 11:
		return g.value("and %s %s, %d", g.typ, g.unknown(), pick(g, 1, 2))
	}
	return fmt.Sprint(g.state())
}

// loop writes the loop of a machine, tested at its top or its bottom.
func (g *generator) loop() {
	top, latch, done := g.label(), g.label(), g.label()
	countDown := func(goOn string) {
		left := g.value("sub i32 %s, 1", g.value("load i32, ptr %%left"))
		g.line("store i32 %s, ptr %%left", left)
		g.line("br i1 %s, label %%%s, label %%%s", g.value("icmp sge i32 %s, 0", left), goOn, done)
	}
	g.line("store i32 %%steps, ptr %%left")
	g.fallInto(top)
	rotated := g.IntN(2) == 0
	if !rotated {
		body := g.label()
		countDown(body)
		g.line("%s:", body)
	}
	g.sharedCode(latch)
	g.dispatch("%s", latch, 2)
	if g.IntN(5) == 0 {
		g.dispatch("%t", latch, 1)
	}
	g.sharedCode(latch)
	g.fallInto(latch)
	if rotated {
		countDown(top)
	} else {
		g.line("br label %%%s", top)
	}
	g.line("%s:", done)
}

func (g *generator) sharedCode(latch string) {
	g.mix(g.IntN(1000))
	if g.IntN(3) == 0 {
		g.statement("%s", latch, 1)
	}
}

// dispatch writes a switch or a chain of compares on the state in slot, with its cases.
func (g *generator) dispatch(slot, latch string, depth int) {
	state, typ, values := g.load(slot), g.typ, g.states
	switch g.IntN(8) {
	case 0:
		state, values = g.value("and %s %s, 3", typ, state), []int{0, 1, 2, 3}
	case 1:
		state, typ = g.resize(state, typ, "i32"), "i32"
	}
	arms := []string{g.label()} // the last is the default
	var cases []string
	chain := g.IntN(4) == 0
	for _, value := range values {
		arm := arms[len(arms)-1]
		if chain {
			next := g.label()
			g.line("br i1 %s, label %%%s, label %%%s\n%s:", g.value("icmp eq %s %s, %d", typ, state, value), arm, next, next)
		}
		cases = append(cases, fmt.Sprintf("%s %d, label %%%s", typ, value, arm))
		if g.IntN(6) > 0 { // or else two states share a case
			arms = append(arms, g.label())
		}
	}
	if otherwise := arms[len(arms)-1]; chain {
		g.line("br label %%%s", otherwise)
	} else {
		g.line("switch %s %s, label %%%s [%s]", typ, state, otherwise, strings.Join(cases, " "))
	}

	end := g.label()
	for i, arm := range arms {
		g.line("%s:", arm)
		g.mix(i + 1)
		for range g.IntN(3) {
			g.statement(slot, latch, depth)
		}
		if g.IntN(4) > 0 {
			g.store(slot, g.nextState(slot, 2))
		}
		if i+1 < len(arms) && g.IntN(6) == 0 {
			g.line("br label %%%s", arms[i+1])
		} else {
			g.line("br label %%%s", end)
		}
	}
	g.line("%s:", end)
}

func (g *generator) statement(slot, latch string, depth int) {
	first, second, end := g.label(), g.label(), g.label()
	switch n := g.IntN(14); {
	case n < 3 && depth > 0:
		if n == 0 {
			g.line("switch i32 %s, label %%%s [i32 1, label %%%s i32 2, label %%%s i32 5, label %%%s]", g.input(), end, first, second, first)
		} else {
			g.line("br i1 %s, label %%%s, label %%%s", g.condition(), first, second)
		}
		for _, arm := range []string{first, second} {
			g.line("%s:", arm)
			g.statement(slot, latch, depth-1)
			g.line("br label %%%s", end)
		}
		g.line("%s:", end)
	case n == 3 && depth > 1:
		g.dispatch("%t", latch, 0)
	case n == 4: // an inner loop
		bound := g.input()
		g.fallInto(first)
		g.fallInto(second)
		g.line("%%%s.i = phi i32 [0, %%%s], [%%%s.next, %%%s]", second, first, second, second)
		g.line("%%%s.next = add i32 %%%s.i, 1", second, second)
		g.mix("%" + second + ".i")
		g.line("br i1 %s, label %%%s, label %%%s\n%s:", g.value("icmp ult i32 %%%s.i, %s", second, bound), second, end, end)
	case n == 5: // continue or return
		g.line("br i1 %s, label %%%s, label %%%s\n%s:", g.value("icmp eq i32 %s, 3", g.input()), pick(g, latch, latch, "exit"), end, end)
	case n == 6:
		s, t := g.load("%s"), g.load("%t")
		g.store("%s", t)
		g.store("%t", s)
	case n == 7:
		g.store("%t", g.nextState("%t", 1))
	case n == 8 && g.inMemory:
		if g.IntN(2) == 0 {
			g.line("call void @bump()")
		} else {
			g.line("store i8 %d, ptr %s", g.state(), g.value("load ptr, ptr @escaped"))
		}
	case n < 11:
		g.mixSlot(pick(g, "%s", "%t"))
	default:
		g.store(slot, g.nextState(slot, 2))
	}
}
