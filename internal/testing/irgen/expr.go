// Package irgen generates random functions for property tests: straight-line
// expressions with boundary values, and loops of every shape.
package irgen

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
)

// A Expr is a module with a function @f, which passes many of its values to declared functions.
type Expr struct {
	IR   string
	Type string     // of the three parameters of @f
	Args [][]string // for some calls: constants without their type
}

// Calls spells the calls of @f as package passtest takes them.
func (p Expr) Calls() []string {
	var calls []string
	for _, args := range p.Args {
		calls = append(calls, fmt.Sprintf("@f(%[1]s %[2]s, %[1]s %[3]s, %[1]s %[4]s)", p.Type, args[0], args[1], args[2]))
	}
	return calls
}

type exprGenerator struct {
	*rand.Rand
	body     strings.Builder
	declared []string
	width    int
	other    int              // a second width, for casts
	values   map[int][]string // by width: those that are available
	numbers  []*big.Int       // used again and again, so that values meet constants
	next     int
}

// NewExpr returns the program for a seed. Its shape is a guard, a diamond and a counted loop.
func NewExpr(seed uint64) Expr {
	g := &exprGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), values: map[int][]string{}}
	g.width = pick(g, 3, 4, 8, 8, 16, 32, 64, 64, 128)
	g.other = pick(g, 2, 5, 24, 63)
	g.values[g.width] = []string{"%a", "%b", "%c"}
	g.function()
	p := Expr{Type: fmt.Sprint("i", g.width)}
	p.IR = fmt.Sprintf("%s\ndefine void @f(%[2]s %%a, %[2]s noundef %%b, %[2]s %%c) {\n%s}\n", strings.Join(g.declared, "\n"), p.Type, &g.body)
	for range 12 {
		p.Args = append(p.Args, []string{g.number(g.width), g.number(g.width), g.number(g.width)})
	}
	p.Args[0][0], p.Args[1][2] = "poison", "poison"
	return p
}

func pick[T any](g *exprGenerator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *exprGenerator) line(format string, args ...any) { fmt.Fprintf(&g.body, format+"\n", args...) }

func (g *exprGenerator) function() {
	t := fmt.Sprint("i", g.width)
	g.line("entry:")
	g.run()
	g.line("  br i1 %s, label %s", g.condition(), pick(g, "%head, label %exit", "%exit, label %head"))
	g.line("head:")
	g.run()
	g.line("  br i1 %s, label %%left, label %%right", g.condition())
	var inputs []string
	for _, arm := range []string{"left", "right"} {
		g.line("%s:", arm)
		before := map[int][]string{}
		for width, values := range g.values {
			before[width] = values[:len(values):len(values)]
		}
		g.run()
		inputs = append(inputs, g.operand(g.width))
		g.line("  br label %%loop")
		g.values = before
	}
	g.line("loop:")
	g.line("  %%trip = phi i8 [ 0, %%left ], [ 0, %%right ], [ %%trips, %%loop ]")
	g.define(g.width, "phi %s [ %s, %%left ], [ %s, %%right ], [ %%carried, %%loop ]", t, inputs[0], inputs[1])
	phi := g.values[g.width][len(g.values[g.width])-1]
	g.run()
	g.line("  %%carried = add %s %s %s, %s", pick(g, "", "nsw", "nuw"), t, pick(g, phi, phi, g.operand(g.width)), g.number(g.width))
	g.line("  %%trips = add i8 %%trip, 1\n  %%more = icmp ult i8 %%trips, 3\n  br i1 %%more, label %%loop, label %%exit")
	g.line("exit:\n  ret void")
}

// run adds some instructions, and shows most of them to the outside.
func (g *exprGenerator) run() {
	for range 1 + g.IntN(7) {
		width := pick(g, g.width, g.width, g.width, 1, 1, g.other)
		if v := g.instruction(width); g.IntN(4) > 0 {
			g.declare("declare void @see%[1]d(i%[1]d)", width)
			g.line("  call void @see%[1]d(i%[1]d %s)", width, v)
		}
	}
}

func (g *exprGenerator) declare(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	for _, old := range g.declared {
		if old == text {
			return
		}
	}
	g.declared = append(g.declared, text)
}

func (g *exprGenerator) define(width int, format string, args ...any) string {
	g.next++
	name := fmt.Sprintf("%%v%d", g.next)
	g.line("  %s = %s", name, fmt.Sprintf(format, args...))
	g.values[width] = append(g.values[width], name)
	return name
}

// number returns a constant near zero, a limit, a power of two or one that came before.
func (g *exprGenerator) number(width int) string {
	n := big.NewInt(int64(g.IntN(3) - 1))
	switch kind := g.IntN(8); {
	case kind == 0:
		n.SetUint64(g.Uint64())
	case kind == 1:
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(pick(g, width-1, g.IntN(width)))))
	case kind == 2:
		n.SetInt64(int64(g.IntN(20) - 6))
	case kind < 6 && len(g.numbers) > 0:
		n.Add(n, pick(g, g.numbers...))
	}
	g.numbers = append(g.numbers, n)
	return new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width))).String()
}

// operand prefers the latest values, so that instructions share operands.
func (g *exprGenerator) operand(width int) string {
	values := g.values[width]
	switch {
	case g.IntN(100) == 0:
		return "poison"
	case len(values) == 0 || g.IntN(5) == 0:
		return g.number(width)
	}
	return values[len(values)-1-g.IntN(min(len(values), 4))]
}

func (g *exprGenerator) second(width int) string {
	if g.IntN(2) == 0 {
		return g.number(width)
	}
	return g.operand(width)
}

func (g *exprGenerator) condition() string {
	if len(g.values[1]) > 1 && g.IntN(3) == 0 {
		return g.instruction(1)
	}
	width := pick(g, g.width, g.width, g.width, g.other, 1)
	pred := pick(g, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
	return g.define(1, "icmp %s i%d %s, %s", pred, width, g.operand(width), g.second(width))
}

func (g *exprGenerator) instruction(width int) string {
	x, y := g.operand(width), g.second(width)
	kind := g.IntN(20)
	switch {
	case width == 1 && kind < 11:
		return g.condition()
	case kind < 4:
		return g.define(width, "%s %s i%d %s, %s", pick(g, "add", "sub", "mul"), pick(g, "", "", "nsw", "nuw"), width, x, y)
	case kind < 6:
		op := pick(g, "shl", "shl nuw", "shl nsw", "lshr", "ashr", "lshr exact", "ashr exact")
		return g.define(width, "%s i%d %s, %s", op, width, x, pick(g, y, "1", fmt.Sprint(g.IntN(width))))
	case kind < 7:
		return g.define(width, "%s i%d %s, %s", pick(g, "udiv", "sdiv", "urem", "srem", "sdiv exact"), width, x, pick(g, y, "3", "-2", "2"))
	case kind < 10:
		return g.intrinsic(width, x, y)
	case kind < 15:
		return g.define(width, "%s i%d %s, %s", pick(g, "and", "and", "or", "xor"), width, x, y)
	case kind < 17:
		return g.define(width, "select i1 %s, i%[2]d %s, i%[2]d %[4]s", g.operand(1), width, pick(g, x, g.second(width)), y)
	}
	switch from := pick(g, g.width, g.other, 1); {
	case from < width:
		return g.define(width, "%s i%d %s to i%d", pick(g, "zext", "sext", "zext nneg"), from, g.operand(from), width)
	case from > width:
		return g.define(width, "%s i%d %s to i%d", pick(g, "trunc", "trunc", "trunc nuw", "trunc nsw"), from, g.operand(from), width)
	}
	// A frozen poison may be anything, which would make two runs differ.
	return g.define(width, "freeze i%d %s", width, pick(g, g.number(width), g.defined(width)))
}

func (g *exprGenerator) defined(width int) string {
	if width == g.width {
		return "%b"
	}
	return "0"
}

func (g *exprGenerator) intrinsic(width int, x, y string) string {
	t := fmt.Sprint("i", width)
	name := pick(g, "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ctpop", "bitreverse",
		"abs", "ctlz", "cttz", "fshl", "fshr", "sadd.with.overflow", "usub.with.overflow", "smul.with.overflow", "umul.with.overflow")
	result, params, args := t, []string{t, t}, []string{x, y}
	switch name {
	case "ctpop", "bitreverse":
		params = params[:1]
	case "abs", "ctlz", "cttz":
		params[1], args[1] = "i1", pick(g, "true", "false")
	case "fshl", "fshr":
		params, args = append(params, t), append(args, g.second(width))
	}
	checked := strings.HasSuffix(name, "overflow")
	if checked {
		result = "{ " + t + ", i1 }"
	}
	g.declare("declare %s @llvm.%s.%s(%s)", result, name, t, strings.Join(params, ", "))
	for i := range params {
		params[i] += " " + args[i]
	}
	call := fmt.Sprintf("call %s @llvm.%s.%s(%s)", result, name, t, strings.Join(params, ", "))
	if !checked {
		return g.define(width, "%s", call)
	}
	pair := g.define(0, "%s", call)
	g.define(1, "extractvalue %s %s, 1", result, pair)
	return g.define(width, "extractvalue %s %s, 0", result, pair)
}
