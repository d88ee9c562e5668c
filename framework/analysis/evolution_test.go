package analysis_test

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
	"github.com/llpass/llpass/internal/interp"
)

var generatedLoops = flag.Uint64("loops", 200, "how many loop nests to generate")

// A loopWriter writes two nested loops full of arithmetic, with random flags and tests.
type loopWriter struct {
	*rand.Rand
	strings.Builder
	typ    string
	values []string // of type typ, that dominate the place
	names  int
}

func (w *loopWriter) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *loopWriter) let(format string, args ...any) string {
	w.names++
	fmt.Fprintf(w, "  %%v%d = %s\n", w.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.names)
}

func (w *loopWriter) constant() string {
	return w.oneOf("0", "1", "1", "2", "3", "4", "7", "-1", "-2", "-4", "12", "100", "127", "-128")
}

func (w *loopWriter) operand() string {
	if w.IntN(4) == 0 {
		return w.constant()
	}
	return w.oneOf(w.values...)
}

func (w *loopWriter) flags() string { return w.oneOf("", "", "", "nsw", "nsw", "nuw", "nuw nsw") }

func (w *loopWriter) pred() string {
	return w.oneOf("slt", "slt", "sle", "ult", "ult", "ule", "ne", "ne", "sgt", "sge", "ugt", "uge", "eq")
}

func (w *loopWriter) arithmetic(count int) {
	for range count {
		t, x, y := w.typ, w.oneOf(w.values...), w.operand()
		var v string
		switch w.IntN(10) {
		case 0:
			v = w.let("%s %s %s, %s", w.oneOf("shl", "shl nsw", "shl nuw", "lshr", "ashr", "udiv", "urem", "sdiv", "sdiv exact"), t, x, w.oneOf("1", "2", "3", "7"))
		case 1:
			v = w.let("%s %s %s, %s", w.oneOf("and", "or", "or disjoint", "xor"), t, x, w.constant())
		case 2:
			v = w.let("call %s @llvm.%s.%[1]s(%[1]s %[3]s, %[1]s %[4]s)", t, w.oneOf("smax", "smin", "umax", "umin", "usub.sat"), x, y)
		case 3:
			v = w.let("select i1 %s, %s %s, %[2]s %[4]s", w.let("icmp %s %s %s, %s", w.pred(), t, x, y), t, x, y)
		case 4:
			v = w.let("%s i5 %s to %s", w.oneOf("sext", "zext", "zext nneg"), w.let("trunc %s %s %s to i5", w.flags(), t, x), t)
		default:
			v = w.let("%s %s %s %s, %s", w.oneOf("add", "add", "sub", "mul"), w.flags(), t, x, y)
		}
		w.values = append(w.values, v)
	}
}

// test writes a comparison of the counter with a bound, perhaps after extending both or making pointers of them.
func (w *loopWriter) test(counter, bound string) string {
	t := w.typ
	if t != "i64" && w.IntN(3) == 0 {
		counter = w.let("%s %s %s to i64", w.oneOf("sext", "zext"), t, counter)
		bound, t = w.let("%s %s %s to i64", w.oneOf("sext", "zext"), t, bound), "i64"
	}
	if w.IntN(6) == 0 {
		gep := "getelementptr " + w.oneOf("", "inbounds") + " " + w.oneOf("i8", "i32", "[3 x i8]")
		return w.let("icmp %s ptr %s, %s", w.oneOf("ne", "ult", "ugt"), w.let("%s, ptr @g, %s %s", gep, t, counter), w.let("%s, ptr @g, %s %s", gep, t, bound))
	}
	return w.let("icmp %s %s %s, %s", w.pred(), t, counter, bound)
}

func (w *loopWriter) loop(name string, inside func()) {
	t, outside := w.typ, len(w.values)
	start, bound, step := w.operand(), w.operand(), w.oneOf("1", "1", "1", "-1", "-1", "2", "3", "-4", w.operand())
	guard := "true"
	if w.IntN(2) == 0 {
		guard = w.test(start, bound)
	}
	ext := w.oneOf("sext", "zext")
	if t == "i64" {
		ext = "bitcast"
	}
	echo := w.let("%s %s %s to i64", ext, t, w.oneOf(start, start, bound))
	fmt.Fprintf(w, "  br label %%%[1]s.guard\n%[1]s.guard:\n  br i1 %[2]s, label %%%[1]s.head, label %%%[1]s.done\n%[1]s.head:\n", name, guard)
	fmt.Fprintf(w, "  %%%[1]s = phi %[2]s [%[3]s, %%%[1]s.guard], [%%%[1]s.next, %%%[1]s.latch]\n", name, t, start)
	fmt.Fprintf(w, "  %%%[1]s.echo = phi i64 [%[2]s, %%%[1]s.guard], [%%%[1]s.wide, %%%[1]s.latch]\n", name, echo)
	w.values = append(w.values, "%"+name, "%"+name)
	top, bottom := "true", "true"
	form := w.IntN(5)
	if form < 3 {
		top = w.test("%"+name, bound)
	}
	fmt.Fprintf(w, "  br i1 %s, label %%%[2]s.body, label %%%[2]s.done\n%[2]s.body:\n", top, name)
	w.arithmetic(3)
	inside()
	fmt.Fprintf(w, "  br label %%%[1]s.latch\n%[1]s.latch:\n", name)
	if w.IntN(10) == 0 { // as Rust's inclusive ranges step
		more := w.let("icmp %s %s %%%s, %s", w.oneOf("ult", "slt"), t, name, bound)
		step, top = w.let("zext i1 %s to %s", more, t), more
	}
	fmt.Fprintf(w, "  %%%[1]s.next = add %[2]s %[3]s %%%[1]s, %[4]s\n", name, w.flags(), t, step)
	fmt.Fprintf(w, "  %%%[1]s.wide = %[2]s %[3]s %%%[1]s.next to i64\n", name, ext, t)
	if form >= 2 {
		bottom = w.test(w.oneOf("%"+name+".next", "%"+name+".next", w.operand()), bound)
	}
	if w.IntN(4) == 0 {
		bottom = w.let("select i1 %s, i1 %s, i1 false", w.oneOf(top, w.test("%"+name, w.operand())), bottom)
	}
	fmt.Fprintf(w, "  br i1 %s, label %%%[2]s.head, label %%%[2]s.done\n%[2]s.done:\n", bottom, name)
	w.values = w.values[:outside]
}

func writeLoops(random *rand.Rand) string {
	w := &loopWriter{Rand: random, values: []string{"%a", "%b", "%c"}}
	w.typ = w.oneOf("i8", "i8", "i8", "i32", "i64")
	w.WriteString("@g = global [2000 x i8] zeroinitializer\n")
	for _, name := range []string{"smax", "smin", "umax", "umin", "usub.sat"} {
		fmt.Fprintf(w, "declare %[1]s @llvm.%[2]s.%[1]s(%[1]s, %[1]s)\n", w.typ, name)
	}
	fmt.Fprintf(w, "define void @f(%[1]s %%a, %[1]s %%b, %[1]s %%c) {\nentry:\n", w.typ)
	w.arithmetic(2)
	w.loop("i", func() { w.loop("j", func() {}) })
	w.WriteString("  ret void\n}\n")
	return w.String()
}

// A claim is what the analysis says of one value.
type claim struct {
	modular, signed, unsigned analysis.Expr // the last two simplified
	low, high                 *big.Int      // of the signed reading
	isTrue                    bool
	expanded                  *ir.Value // the signed reading, computed again
	expandedTest              *ir.Value // whether that is at least 3
}

// A witness follows a run and holds the claims against it.
type witness struct {
	loops    *analysis.LoopForest
	claims   map[*ir.Value]*claim
	counts   map[*ir.Block]analysis.Count
	values   map[*ir.Value]*big.Int // nil for poison
	counters map[*analysis.Loop]int64
	faults   []string
	checked  struct{ values, exits, proofs int }
}

// evaluate returns nil if e depends on poison.
func (w *witness) evaluate(e analysis.Expr) *big.Int {
	kind, parts := e.Parts()
	var args []*big.Int
	for _, part := range parts {
		n := w.evaluate(part)
		if n == nil {
			return nil
		}
		args = append(args, n)
	}
	n := new(big.Int)
	switch kind {
	case analysis.ExprConst:
		return e.BigInt()
	case analysis.ExprValue:
		return w.values[e.Values()[0]]
	case analysis.ExprCounter:
		return n.SetInt64(w.counters[e.Loops()[0]])
	case analysis.ExprSum:
		for _, arg := range args {
			n.Add(n, arg)
		}
	case analysis.ExprProduct:
		n.SetInt64(1)
		for _, arg := range args {
			n.Mul(n, arg)
		}
	case analysis.ExprDiv:
		if args[1].Sign() <= 0 {
			return args[0]
		}
		n.Div(args[0], args[1])
	case analysis.ExprPositive:
		if args[0].Sign() > 0 {
			return args[0]
		}
	case analysis.ExprWrapSigned, analysis.ExprWrapUnsigned:
		return wrapped(args[0], int(args[1].Int64()), kind == analysis.ExprWrapSigned)
	default:
		return nil
	}
	return n
}

func wrapped(n *big.Int, bits int, signed bool) *big.Int {
	size := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	n = new(big.Int).Mod(n, size)
	if signed && n.Bit(bits-1) == 1 {
		n.Sub(n, size)
	}
	return n
}

func (w *witness) failf(format string, args ...any) {
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
}

func (w *witness) onValue(v *ir.Value, x interp.Value) {
	w.values[v] = nil
	if x.IsPoison() || !v.Type().IsInt() && !v.Type().IsPointer() || v.Type().Bits() > 64 {
		return
	}
	bits := v.Type().Bits()
	if v.Type().IsPointer() {
		bits = 64
	}
	unsigned := wrapped(new(big.Int).SetUint64(x.Uint64()), bits, false)
	signed := wrapped(unsigned, bits, true)
	if w.values[v] = signed; v.Type().IsPointer() {
		w.values[v] = unsigned
	}
	c := w.claims[v]
	if c == nil {
		return
	}
	if c.isTrue {
		if w.checked.proofs++; signed.Sign() == 0 {
			w.failf("%s was proved, and is false", v)
		}
	}
	got := w.evaluate(c.modular)
	if got == nil {
		return
	}
	w.checked.values++
	if wrapped(got, bits, false).Cmp(unsigned) != 0 {
		w.failf("%s is %d, and Of says %s = %d", v, signed, c.modular, got)
	}
	if got := w.evaluate(c.signed); got != nil && got.Cmp(signed) != 0 {
		w.failf("%s is %d, and Signed says %s = %d", v, signed, c.signed, got)
	}
	if got := w.evaluate(c.unsigned); got != nil && got.Cmp(unsigned) != 0 {
		w.failf("%s is %d, and Unsigned says %s = %d", v, unsigned, c.unsigned, got)
	}
	if c.low != nil && signed.Cmp(c.low) < 0 || c.high != nil && signed.Cmp(c.high) > 0 {
		w.failf("%s is %d, outside %d..%d", v, signed, c.low, c.high)
	}
	if c.expanded != nil && !c.expanded.IsConst() && w.values[c.expanded].Cmp(signed) != 0 {
		w.failf("%s is %d, and %s expands to %d", v, signed, c.signed, w.values[c.expanded])
	}
	if test := c.expandedTest; test != nil && (test == ir.Bool(true) || !test.IsConst() && w.values[test].Sign() != 0) != (signed.Int64() >= 3) {
		w.failf("%s is %d, and the test of %s disagrees", v, signed, c.signed)
	}
}

func (w *witness) onEdge(from, to *ir.Block) {
	if count, ok := w.counts[from]; ok {
		w.checkExit(count, w.loops.Of(from), to)
	}
	if l := w.loops.Of(to); w.loops.IsHeader(to) && l.Contains(from) {
		w.counters[l]++
	} else if w.loops.IsHeader(to) {
		w.counters[l] = 0
	}
}

func (w *witness) checkExit(count analysis.Count, l *analysis.Loop, to *ir.Block) {
	for _, need := range count.Needs {
		if n := w.evaluate(need); n == nil || n.Sign() < 0 {
			return
		}
	}
	last := w.evaluate(count.BackEdges)
	if last == nil {
		return
	}
	if !l.Contains(to) {
		w.checked.exits++
	}
	if order := big.NewInt(w.counters[l]).Cmp(last); order > 0 || (order == 0) == l.Contains(to) {
		w.failf("%s goes to %s on iteration %d, and its count is %s = %d", l, to, w.counters[l], count.BackEdges, last)
	}
}

// question asks the analysis about everything in f, and then expands the answers in it.
func (w *witness) question(f *ir.Func) {
	ev := analysis.EvolutionOf(f)
	w.loops, w.claims, w.counts = analysis.Loops(f), map[*ir.Value]*claim{}, map[*ir.Block]analysis.Count{}
	var expand []func()
	for b := range f.Blocks() {
		if l := w.loops.Of(b); l != nil {
			if count, ok := ev.ExitCount(l, b); ok {
				w.counts[b] = count
			}
		}
		facts := ev.At(b)
		for v := range b.Instrs() {
			if !ev.Of(v).IsValid() {
				continue
			}
			c := &claim{modular: ev.Of(v), signed: facts.Simplify(ev.Signed(v)), unsigned: facts.Simplify(ev.Unsigned(v))}
			c.low, c.high = facts.Bounds(ev.Signed(v))
			c.isTrue = v.Op() == ir.ICmp && facts.Proves(v.Pred(), v.Arg(0), v.Arg(1))
			w.claims[v] = c
			expand = append(expand, func() {
				if x := transform.NewExpander(v, facts); v.Op() != ir.Phi && v.Type().IsInt() && x.CanExpand(c.signed) {
					c.expanded, c.expandedTest = x.Int(c.signed, ir.I64), x.NonNegative(c.signed.Plus(-3))
				}
			})
		}
	}
	for _, do := range expand {
		do()
	}
}

func boundaryValue(random *rand.Rand, t *ir.Type) *ir.Value {
	n := int64(random.IntN(9) - 2)
	switch random.IntN(6) {
	case 0:
		n += 1<<(t.Bits()-1) - 3
	case 1:
		n = int64(random.IntN(256) - 128)
	}
	return ir.Int(t, n)
}

func TestEvolutionAgreesWithInterpreter(t *testing.T) {
	w := new(witness)
	for seed := range *generatedLoops {
		random := rand.New(rand.NewPCG(seed, 1))
		text := writeLoops(random)
		m, err := ir.Parse("loops.ll", []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		f, global := m.Func("f"), m.Global("g").Address()
		w.question(f)
		ir.AtStart(f.Entry()).GEP(ir.I8, global, ir.Int(ir.I64, 0)) // for the trace to show the address
		if err := f.Verify(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		program := interp.Load(m)
		trace := &interp.Tracer{Block: w.onEdge, Value: func(v *ir.Value, x interp.Value) {
			if w.onValue(v, x); v == f.Entry().First() {
				w.values[global] = w.values[v]
			}
		}}
		for range 8 {
			typ := f.Params()[0].Type()
			args := []*ir.Value{boundaryValue(random, typ), boundaryValue(random, typ), boundaryValue(random, typ)}
			w.values, w.counters = map[*ir.Value]*big.Int{}, map[*analysis.Loop]int64{}
			_, _ = program.Call("f", args, interp.Options{MaxSteps: 1500, Trace: trace}) // the claims hold until a run goes wrong
			if len(w.faults) > 0 {
				t.Fatalf("seed %d, arguments %v: %s\n%s", seed, args, w.faults[0], text)
			}
		}
	}
	t.Logf("checked %+v", w.checked)
	if n := int(*generatedLoops); w.checked.values < 100*n || w.checked.exits < 2*n || w.checked.proofs < n {
		t.Error("too few to prove anything")
	}
}
