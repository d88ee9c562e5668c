package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/llpass/llpass/framework/passtest"
)

const prologue = `@cells = global [4 x i8] c"\01\02\03\04"
@other = global [4 x i8] c"\05\06\07\08"
@fixed = constant [4 x i8] c"\09\0A\0B\0C"

declare i32 @personality(...)
declare void @observe(i8)

define void @poke(i8 %x) {
  store i8 %x, ptr @cells
  ret void
}

define i8 @peek(ptr %p) nounwind willreturn nosync memory(argmem: read) {
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @f(i8 %a, i8 %b, ptr %p, i1 %valid) personality ptr @personality {
entry:
  %local = alloca [4 x i8]
  store i32 0, ptr %local, align 1
  %maybe = select i1 %valid, ptr @other, ptr null
`

const (
	variables = 3
	maxDepth  = 3
)

// LoopCase returns the module for a seed, and calls of it with boundary values.
func LoopCase(seed uint64) passtest.Case {
	g := &loopGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), budget: 14}
	g.loop()
	g.statements()
	g.emit("br label %%done\npad:\n  %%caught = landingpad { ptr, i32 } cleanup\n  br label %%done\ndone:")
	result := g.value("load i8, ptr %%local")
	for i := range variables {
		result = g.value("add i8 %s, %s", g.value("mul i8 %s, 7", result), g.value("load i8, ptr %%v%d", i))
	}
	g.emit("ret i8 %s\n}", result)

	var slots strings.Builder
	for i := range variables + g.counters {
		fmt.Fprintf(&slots, "  %%v%d = alloca i8\n  store i8 %d, ptr %%v%d\n", i, i%variables, i)
	}
	c := passtest.Case{IR: prologue + slots.String() + g.text.String(), MaxSteps: 5000}
	for range 4 {
		c.Calls = append(c.Calls, fmt.Sprintf("@f(i8 %s, i8 %s, ptr %s, i1 %s)",
			g.pick("0", "1", "2", "3"), g.pick("0", "1", "4", "-1", "-128"), g.pick("@cells", "@other"), g.pick("true", "false")))
	}
	return c
}

type loopGenerator struct {
	*rand.Rand
	text             strings.Builder
	names, counters  int
	depth, budget    int
	targets, entries []string // where a jump may go: out of or round a loop, and into a later one
}

func (g *loopGenerator) emit(format string, args ...any) {
	fmt.Fprintf(&g.text, "  "+format+"\n", args...)
}

func (g *loopGenerator) label() string {
	g.names++
	return fmt.Sprintf("n%d", g.names)
}

func (g *loopGenerator) value(format string, args ...any) string {
	name := "%" + g.label()
	g.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *loopGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// enter ends the block in hand with a jump to a new one.
func (g *loopGenerator) enter(label string) { g.emit("br label %%%s\n%s:", label, label) }

func (g *loopGenerator) operand() string {
	switch g.IntN(6) {
	case 0, 1:
		return g.value("load i8, ptr %%v%d", g.IntN(variables+g.counters))
	case 2:
		return g.value("load i8, ptr %s", g.pick(g.address(), g.address(), "@fixed"))
	case 3:
		return g.value("%s i8 %s, %s", g.pick("add", "mul", "xor"), g.pick("%a", "%b"), g.pick("%a", "%b", "3"))
	}
	return g.pick("%a", "%b", "1", "2")
}

func (g *loopGenerator) address() string {
	base := g.pick("@cells", "@other", "%p", "%local")
	if g.IntN(2) == 0 {
		return base
	}
	return g.value("getelementptr i8, ptr %s, i8 %s", base, g.pick("1", g.value("and i8 %s, 3", g.operand())))
}

func (g *loopGenerator) condition() string {
	return g.value("icmp %s i8 %s, %s", g.pick("eq", "ne", "ult", "sgt"), g.operand(), g.operand())
}

func (g *loopGenerator) statements() {
	for n := 1 + g.IntN(3); n > 0 && g.budget > 0; n-- {
		g.budget--
		g.statement()
	}
}

func (g *loopGenerator) assign(v string) { g.emit("store i8 %s, ptr %%v%d", v, g.IntN(variables)) }

func (g *loopGenerator) statement() {
	switch kind := g.IntN(16); {
	case kind < 3 && g.depth < maxDepth:
		g.loop()
	case kind < 6:
		g.assign(g.value("%s i8 %s, %s", g.pick("add", "sub", "xor"), g.operand(), g.operand()))
	case kind < 9:
		address := g.address()
		g.emit("store i8 %s, ptr %s", g.value("add i8 %s, %s", g.value("load i8, ptr %s", address), g.operand()), address)
	case kind < 10:
		g.guarded(g.condition(), g.statements)
	case kind < 11:
		g.hazard()
	case kind < 12:
		g.call()
	default:
		g.jump()
	}
}

func (g *loopGenerator) guarded(cond string, body func()) {
	then, join := g.label(), g.label()
	g.emit("br i1 %s, label %%%s, label %%%s\n%s:", cond, then, join, then)
	body()
	g.enter(join)
}

// hazard writes invariant code that is defined only behind its test.
func (g *loopGenerator) hazard() {
	cond, code := "%valid", "load i8, ptr %maybe"
	if g.IntN(2) == 0 {
		cond, code = g.value("icmp ne i8 %%a, 0"), "udiv i8 %b, %a"
	}
	if g.IntN(2) == 0 {
		g.guarded(cond, func() { g.assign(g.value("%s", code)) })
		return
	}
	next := g.label()
	g.emit("br i1 %s, label %%%s, label %%%s\n%s:", cond, next, g.target(), next)
	g.assign(g.value("%s", code))
}

func (g *loopGenerator) call() {
	switch g.IntN(4) {
	case 0:
		g.emit("call void @%s(i8 %s)", g.pick("observe", "poke"), g.operand())
	case 1:
		g.assign(g.value("call i8 @peek(ptr %s)", g.address()))
	default:
		next := g.label()
		g.emit("invoke void @observe(i8 %s) to label %%%s unwind label %%pad\n%s:", g.operand(), next, next)
	}
}

func (g *loopGenerator) target() string {
	if len(g.targets) == 0 {
		return "done"
	}
	return g.pick(g.targets...)
}

func (g *loopGenerator) jump() {
	next, target := g.label(), g.target()
	switch g.IntN(6) {
	case 0:
		g.emit("switch i8 %s, label %%%s [i8 1, label %%%s i8 2, label %%%s i8 4, label %%%s]\n%s:",
			g.operand(), next, target, target, g.target(), next)
	case 1: // into a loop, perhaps past its header
		inside := g.label()
		g.emit("br i1 %s, label %%%s, label %%%s\n%s:", g.condition(), inside, next, next)
		g.entries = append(g.entries, inside)
		g.loop()
	default:
		g.emit("br i1 %s, label %%%s, label %%%s\n%s:", g.condition(), target, next, next)
	}
}

// loop writes a loop that tests its counter at the top or at the bottom. The counter
// steps in the header, so that a jump straight back there makes progress.
func (g *loopGenerator) loop() {
	counter := variables + g.counters
	g.counters++
	header, body, latch, exit := g.label(), g.label(), g.label(), g.label()
	bound, atTop := g.pick("%a", "%a", "3", "0"), g.IntN(2) == 0
	g.emit("store i8 0, ptr %%v%d", counter)
	g.enter(header)
	count := g.value("load i8, ptr %%v%d", counter)
	g.emit("store i8 %s, ptr %%v%d", g.value("add i8 %s, 1", count), counter)
	test := func(stay string) {
		more := g.value("icmp ule i8 %s, %s", g.value("load i8, ptr %%v%d", counter), bound)
		if g.IntN(2) == 0 {
			g.emit("br i1 %s, label %%%s, label %%%s", more, stay, exit)
		} else {
			g.emit("br i1 %s, label %%%s, label %%%s", g.value("xor i1 %s, true", more), exit, stay)
		}
	}
	outer := g.targets
	g.targets = append(outer[:len(outer):len(outer)], latch, exit)
	if atTop {
		g.targets = append(g.targets, header)
		g.assign(g.operand())
		test(body)
		g.emit("%s:", body)
	}
	for _, inside := range g.entries {
		g.enter(inside)
	}
	g.entries = nil
	g.depth++
	g.statements()
	g.depth--
	g.targets = outer
	g.enter(latch)
	if atTop {
		g.emit("br label %%%s", header)
	} else {
		test(header)
	}
	g.emit("%s:", exit)
}
