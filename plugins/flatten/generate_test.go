package flatten_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a nest as a front end would, with its variables in stack slots.
// Most of what it writes can be flattened, and each choice may be spoilt a little.
type generator struct {
	*rand.Rand
	text   strings.Builder
	names  int
	typ    string // of the counters
	flags  string // on their arithmetic
	loops  []loop
	spoilt bool
}

type loop struct {
	counter, start, trips string
	step                  int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// spoil sometimes asks for a flaw, at most once in a nest.
func (g *generator) spoil() bool {
	now := !g.spoilt && g.oneIn(40)
	g.spoilt = g.spoilt || now
	return now
}

func (g *generator) do(format string, args ...any) { fmt.Fprintf(&g.text, "  "+format+"\n", args...) }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) let(format string, args ...any) string {
	name := g.name("%v")
	g.do("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) label(name string) { fmt.Fprintf(&g.text, "%s:\n", name) }

func (g *generator) enter(name string) {
	g.do("br label %%%s", name)
	g.label(name)
}

// unless jumps to a label if cond holds, and otherwise goes on.
func (g *generator) unless(cond, label string) {
	next := g.name("b")
	g.do("br i1 %s, label %%%s, label %%%s", cond, label, next)
	g.label(next)
}

func (g *generator) load(t, slot string) string { return g.let("load %s, ptr %s", t, slot) }

func (g *generator) arith(op, t string, x, y any) string {
	flags := g.flags
	if g.oneIn(8) {
		flags = pick(g, "", "nsw", "nuw")
	}
	return g.let("%s %s %s %v, %v", op, flags, t, x, y)
}

func (g *generator) widen(ext, t, v string) string {
	if t == "i64" {
		return v
	}
	return g.let("%s %s %s to i64", ext, t, v)
}

// mix folds an i64 into the running hash.
func (g *generator) mix(v string) {
	g.do("store i64 %s, ptr %%hash", g.let("add i64 %s, %s", g.let("mul i64 %s, 31", g.load("i64", "%hash")), v))
}

// generate returns a module with a function @f, and calls of it.
func generate(seed uint64) (module string, calls []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 5))}
	g.typ, g.flags = pick(g, "i8", "i8", "i8", "i16", "i32", "i64"), pick(g, "", "", "nsw", "nuw")
	fmt.Fprintf(&g.text, `target datalayout = "e-i64:64-n8:16:32:64"
@cells = global [4096 x i8] zeroinitializer
@scale = global i8 3
@total = global i64 0
declare void @use(i64)
define i64 @f(%[1]s %%n0, %[1]s %%n1, %[1]s %%n2, %[1]s %%x) {
`, g.typ)
	g.label("entry")
	for _, slot := range []string{"hash", "last", "wide"} {
		g.do("%%%s = alloca i64\n  store i64 1, ptr %%%[1]s", slot)
	}
	g.do("%%middle = getelementptr inbounds i8, ptr @cells, i64 2048\n  %%row = alloca i8\n  store i8 0, ptr %%row")
	g.do("%%walker = alloca ptr\n  store ptr %%middle, ptr %%walker")
	g.do("%%narrow = alloca i8\n  store i8 %d, ptr %%narrow", pick(g, 0, 120, -10))
	for i := range 3 {
		g.do("%%i%d = alloca %s\n  store %[2]s 0, ptr %%i%[1]d", i, g.typ)
	}
	for range pick(g, 1, 1, 1, 2) {
		g.nest()
	}
	g.enter("leave")
	g.results()
	g.do("ret i64 %s\n}", g.load("i64", "%hash"))

	for range 8 {
		var args []string
		for range 4 {
			n := pick(g, 1, 2, 2, 3, 3, 4, 5, 6)
			if g.oneIn(5) {
				n = pick(g, 0, 0, -1, -2, 16, 17, 43, 64, 86, 126, 127, -128, -127)
			}
			args = append(args, fmt.Sprint(g.typ, " ", n))
		}
		calls = append(calls, "@f("+strings.Join(args, ", ")+")")
	}
	return g.text.String(), calls
}

func (g *generator) nest() {
	g.loops = nil
	for i := range pick(g, 2, 2, 3) {
		l := loop{counter: fmt.Sprint("%i", i), start: "0", trips: fmt.Sprint("%n", i), step: pick(g, 1, 1, 1, 1, 1, -1, -1, 2, 3, -2)}
		if g.oneIn(4) {
			l.trips = pick(g, "1", "2", "3", "5", "16", "20")
		}
		if g.oneIn(3) {
			l.start = pick(g, "1", "-3", "120", "%x")
		}
		g.loops = append(g.loops, l)
	}
	g.loop(0)
	if g.oneIn(3) {
		g.results()
	}
}

func (g *generator) results() {
	if g.oneIn(6) {
		g.mix(g.widen("zext", "i8", g.load("i8", "%narrow")))
	}
	if g.oneIn(3) {
		g.mix(g.load("i64", "%last"))
	}
	if g.oneIn(3) {
		g.mix(g.let("sub i64 %s, %s", g.let("ptrtoint ptr %s to i64", g.load("ptr", "%walker")), g.let("ptrtoint ptr %%middle to i64")))
	}
	if g.oneIn(6) {
		g.mix(g.widen("sext", g.typ, g.load(g.typ, pick(g, "%i0", "%i1", "%i2"))))
	}
}

func (g *generator) loop(depth int) {
	if depth == len(g.loops) {
		g.body()
		return
	}
	l, t := g.loops[depth], g.typ
	end := g.arith("add", t, l.start, g.arith("mul", t, l.trips, l.step))
	if g.oneIn(8) && l.step > 1 {
		end = g.arith("add", t, l.start, l.trips)
	}
	if depth > 0 && g.spoil() {
		end = g.load(t, "%i0")
	}
	pred := pick(g, "sl", "sl", "ul", "ne")
	if l.step < 0 {
		pred = strings.Replace(pred, "l", "g", 1)
	}
	if pred != "ne" && g.oneIn(4) {
		pred, end = pred+"e", g.arith("sub", t, end, l.step)
	} else if pred != "ne" {
		pred += "t"
	}
	test := func(more, done string) {
		g.do("br i1 %s, label %%%s, label %%%s", g.let("icmp %s %s %s, %s", pred, t, g.load(t, l.counter), end), more, done)
	}
	head, body, done := g.name("head"), g.name("body"), g.name("done")
	g.do("store %s %s, ptr %s", t, l.start, l.counter)
	if depth == len(g.loops)-1 && g.oneIn(4) {
		defer g.widenedCounter(l)()
	}
	form := pick(g, "while", "while", "guarded", "guarded", "do")
	switch form {
	case "while":
		g.enter(head)
		test(body, done)
	case "guarded":
		test(body, done)
	default:
		g.do("br label %%%s", body)
	}
	g.label(body)
	next := g.arith("add", t, g.load(t, l.counter), l.step) // early, so that simplifycfg can remove a latch
	if depth < len(g.loops)-1 {
		g.between(done)
	}
	skip := g.name("skip")
	if g.oneIn(10) {
		g.unless(g.let("icmp eq %s %%x, 2", t), skip)
	}
	g.loop(depth + 1)
	if g.spoil() {
		g.unless(g.let("icmp eq %s %s, %%x", t, g.index()), done)
	}
	g.enter(skip)
	if depth < len(g.loops)-1 {
		g.between(done)
	}
	g.do("store %s %s, ptr %s", t, next, l.counter)
	if form == "while" {
		g.do("br label %%%s", head)
	} else {
		test(body, done)
	}
	g.label(done)
}

// widenedCounter takes a narrow variable through a wide one, as indvars does, and returns what takes it back.
func (g *generator) widenedCounter(l loop) func() {
	g.do("store i64 %s, ptr %%wide", g.widen(pick(g, "sext", "zext", "zext nneg"), "i8", g.load("i8", "%narrow")))
	return func() {
		flags := pick(g, "", "nsw", "nuw")
		if g.typ == "i8" && g.oneIn(2) {
			g.do("store i8 %s, ptr %%narrow", g.let("add %s i8 %s, %s", flags, g.load("i8", "%narrow"), l.trips))
		} else {
			g.do("store i8 %s, ptr %%narrow", g.let("trunc %s i64 %s to i8", flags, g.load("i64", "%wide")))
		}
	}
}

// between writes code that runs once for each row.
func (g *generator) between(done string) {
	switch {
	case g.oneIn(8):
		g.do("store i8 %s, ptr %%row", g.load("i8", pick(g, "@scale", "@scale", "%middle")))
	case g.oneIn(25):
		g.unless(g.let("icmp eq %s %%x, 3", g.typ), pick(g, "leave", done))
	case g.oneIn(25):
		g.do("store i64 %s, ptr %s", g.load("i64", "%hash"), pick(g, "%last", "@total"))
	case g.oneIn(25):
		g.do("store i64 %s, ptr %%hash", g.load("i64", "@total"))
	case g.oneIn(25):
		g.do("store i64 %s, ptr %%last", g.widen("zext", "i8", g.load("i8", "%middle")))
	case !g.spoil():
	case g.oneIn(2):
		g.do(pick(g, "store i64 7, ptr %%hash", "store ptr %%middle, ptr %%walker", "call void @use(i64 0)"))
	default:
		g.mix("1")
	}
}

// scaled returns, for each loop, a term such that the sum of them advances evenly over the nest.
func (g *generator) scaled(t string, read func(string) string) []string {
	unit := pick(g, 1, 1, 1, 2, -1)
	for _, l := range g.loops {
		if unit%l.step != 0 {
			unit *= l.step
		}
	}
	var terms []string
	for i, l := range g.loops {
		term := g.arith("mul", t, read(g.load(g.typ, l.counter)), unit/l.step)
		for _, deeper := range g.loops[i+1:] {
			trips := deeper.trips
			if g.spoil() {
				trips = pick(g, "%x", "0", "4")
			}
			term = g.arith("mul", t, term, read(trips))
		}
		terms = append(terms, term)
	}
	return terms
}

func (g *generator) sum(t string, terms []string) string {
	g.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = g.arith("add", t, sum, term)
	}
	return sum
}

func (g *generator) index() string {
	terms := g.scaled(g.typ, func(v string) string { return v })
	if g.oneIn(4) {
		terms = append(terms, "%x")
	}
	return g.sum(g.typ, terms)
}

// wideTerms returns i64 terms of an index, extended at one of the places where programs do so.
func (g *generator) wideTerms() []string {
	ext := pick(g, "sext", "zext")
	widen := func(v string) string { return g.widen(ext, g.typ, v) }
	switch g.IntN(3) {
	case 0:
		return g.scaled("i64", widen)
	case 1:
		return []string{widen(g.index())}
	}
	terms := g.scaled(g.typ, func(v string) string { return v })
	for i := range terms {
		terms[i] = widen(terms[i])
	}
	return terms
}

func (g *generator) body() {
	for range 1 + g.IntN(3) {
		switch g.IntN(12) {
		case 0:
			g.do("call void @use(i64 %s)", g.sum("i64", g.wideTerms()))
		case 1, 2:
			g.mix(g.sum("i64", g.wideTerms()))
		case 3, 4:
			cell := "%middle"
			for _, term := range g.wideTerms() {
				cell = g.let("getelementptr %s i8, ptr %s, i64 %s", pick(g, "", "inbounds"), cell, term)
			}
			g.do("store i8 %s, ptr %s", g.let("add i8 %s, %s", g.load("i8", cell), g.let("or i8 %s, 1", g.load("i8", "%row"))), cell)
		case 5:
			cell := g.load("ptr", "%walker")
			g.do("store i8 %s, ptr %s", g.let("trunc i64 %s to i8", g.load("i64", "%hash")), cell)
			g.do("store ptr %s, ptr %%walker", g.let("getelementptr inbounds i8, ptr %s, i64 %d", cell, pick(g, 1, -1)))
		case 6:
			g.unless(g.let("icmp eq %s %s, %s", g.typ, g.index(), pick(g, "%x", "100", "-7")), "leave")
		case 7:
			g.do("store i64 %s, ptr %%last", pick(g, "5", g.sum("i64", g.wideTerms())))
		case 8:
			g.mix(g.widen("zext", "i8", g.load("i8", "%row")))
			if g.oneIn(2) {
				g.do("store i8 %s, ptr @scale", g.let("add i8 %s, 1", g.load("i8", "@scale")))
			}
		case 9:
			g.do("store i64 %s, ptr @total", g.let("add i64 %s, %s", g.load("i64", "@total"), g.sum("i64", g.wideTerms())))
		case 10:
			g.mix(g.load("i64", "%wide"))
			g.do("store i64 %s, ptr %%wide", g.let("add %s i64 %s, 1", pick(g, "", "nsw"), g.load("i64", "%wide")))
		default:
			g.mix(g.widen("zext", g.typ, g.let("%s %s %s, 3", pick(g, "and", "lshr", "urem", "xor"), g.typ, g.index())))
		}
	}
	if g.spoil() {
		g.mix(g.widen("sext", g.typ, g.load(g.typ, pick(g, g.loops...).counter)))
	}
}
