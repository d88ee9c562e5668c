package flatten

import (
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A rewrite is a nest that holds the instructions of its flat loop, as yet unused.
type rewrite struct {
	*nest
	test     *ir.Value   // whether the flat loop may run, or nil if it always may
	goesOn   *ir.Value   // the new condition of the inner loop's counted branch
	replaced []*ir.Value // for each line
	hints    []ir.Meta   // properties for the flat loop
}

// prepare builds all that the flat loop needs, and changes neither edges nor behaviour.
func (n *nest) prepare() (*rewrite, error) {
	firstNew, target := n.f.NumValues(), analysis.TargetOf(n.f)
	r := n.build()
	for _, l := range n.levels {
		for v := range l.Preheader().Instrs() {
			if v.ID() >= firstNew && target.IsLibraryCall(v) {
				return nil, errors.New("the target would count the iterations by a call into its run-time library")
			}
		}
	}
	return r, nil
}

func (n *nest) build() *rewrite {
	r := &rewrite{nest: n, hints: n.unrollHints()}
	inner := n.inner()
	x := n.expander(n.outer())
	r.test = n.buildTest(x)
	x.MoveTo(inner.Preheader().Terminator(), n.ev.OnEntry(inner.Loop))
	total := n.buildTotal(x)
	count := transform.NewRecurrence(inner.Loop, ir.Zero(n.counter), ir.Int(n.counter, 1)).SetName("flat")
	next := count.Incoming(inner.latch).SetName("flat.next")
	r.replaced = make([]*ir.Value, len(n.lines))
	for i, l := range n.lines {
		if twin := slices.IndexFunc(n.lines[:i], l.equal); twin >= 0 && l.base == nil {
			r.replaced[i] = r.replaced[twin]
		} else {
			r.replaced[i] = n.follow(l, count, x)
		}
	}

	tested, pred := next, ir.NE
	if inner.atTop {
		tested = count
	}
	if inner.exit.Index == 0 {
		pred = ir.EQ
	}
	r.goesOn = ir.AtEnd(inner.exit.From).Cmp(pred, tested, total).SetName("flat.test")
	if next.SetFlags(ir.NUW); n.facts.NonNegative(n.ev.Pow2(n.counter.Bits() - 1).Plus(-1).Sub(n.total)) {
		next.SetFlags(ir.NUW | ir.NSW)
	}

	expanders := map[*level]*transform.Expander{}
	for _, last := range n.finals {
		if expanders[last.level] == nil {
			expanders[last.level] = n.expander(last.level)
		}
		last.use.Set(expanders[last.level].Int(last.value, last.use.Value().Type()))
	}
	return r
}

// buildTest builds the run-time test, or returns nil if there is none.
func (n *nest) buildTest(x *transform.Expander) *ir.Value {
	test := x.NonNegative(n.needs...)
	if n.mayOverflow {
		b, factors := ir.AtEnd(n.outer().Preheader()), n.factors()
		product := x.Int(factors[0], n.counter)
		for i, factor := range factors[1:] {
			checked := b.Intrinsic("llvm.umul.with.overflow."+n.counter.Mangled(), ir.StructType(n.counter, ir.I1), product, x.Int(factor, n.counter))
			if fits := b.Not(b.ExtractValue(checked, 1)); test == ir.Bool(true) {
				test = fits
			} else {
				test = b.And(test, fits)
			}
			if i+2 < len(factors) {
				product = b.ExtractValue(checked, 0)
			}
		}
	}
	if test == ir.Bool(true) {
		return nil
	}
	return test
}

func (n *nest) buildTotal(x *transform.Expander) *ir.Value {
	if kind, _ := n.total.Parts(); kind != analysis.ExprSum && kind != analysis.ExprInvalid {
		return x.Int(n.total, n.counter)
	}
	factors := n.factors() // multiplied out, they would take more
	total := x.Int(factors[0], n.counter)
	for _, factor := range factors[1:] {
		total = ir.AtEnd(n.inner().Preheader()).Mul(total, x.Int(factor, n.counter))
	}
	return total.SetName("flat.total")
}

// follow builds a value that follows a line, at the cost of one instruction for each iteration.
func (n *nest) follow(l *line, count *ir.Value, x *transform.Expander) *ir.Value {
	inner, t := n.inner(), l.value.Type()
	if l.isCount(n.counter) {
		return count
	}
	if l.base == nil {
		return transform.NewRecurrence(inner.Loop, x.Int(l.start, t), x.Int(l.step, t))
	}
	first, index := l.base, n.f.Layout().IndexType(t)
	if !l.start.IsZero() {
		offset := x.Int(l.start, index)
		first = ir.AtEnd(inner.Preheader()).GEP(ir.I8, first, offset)
	}
	if stride, ok := l.step.Int64(); ok && stride > 0 && stride < 1<<20 && index == n.counter {
		return ir.After(l.value).GEP(ir.ArrayType(int(stride), ir.I8), first, count)
	}
	return transform.NewRecurrence(inner.Loop, first, x.Int(l.step, index))
}

// loopsToClose returns the loops whose exits get new edges.
func (r *rewrite) loopsToClose() []*analysis.Loop {
	var loops []*analysis.Loop
	for _, l := range r.levels[:len(r.levels)-1] {
		if l.atTop || l == r.outer() && r.test != nil {
			loops = append(loops, l.Loop)
		}
	}
	return loops
}

// apply flattens the nest. It asks for no analysis, which each nest would have to renew.
func (r *rewrite) apply() {
	if r.test != nil {
		r.keepFallback()
	}
	for _, step := range r.restarted {
		transform.DropPoisonHints(step) // its value at the end of a row used to go nowhere
	}
	for i, l := range r.lines {
		l.value.Replace(r.replaced[i])
	}
	r.inner().exit.From.Terminator().SetArg(0, r.goesOn)
	r.reweigh()
	r.restate()
	for _, l := range r.levels[:len(r.levels)-1] {
		l.runOnce()
	}
	for v := range r.outer().Instrs() {
		if v.Intrinsic() == "llvm.assume" && !r.stillHolds(v) {
			v.Remove()
		}
	}
	removeUnused(r.outer().Blocks())
}

// stillHolds reports whether an assumption is about values that the flat loop keeps.
func (r *rewrite) stillHolds(assume *ir.Value) bool {
	isKept := func(v *ir.Value) bool {
		return r.isSteady(v) || r.live[v] && r.inner().Contains(v.Block())
	}
	for _, arg := range assume.Args() {
		if !isKept(arg) && (arg.Op() != ir.ICmp || !isKept(arg.Arg(0)) || !isKept(arg.Arg(1))) {
			return false
		}
	}
	return r.inner().Contains(assume.Block())
}

func (r *rewrite) keepFallback() {
	clone := transform.VersionLoop(r.outer().Loop, r.test, ".nested")
	var blocks []*ir.Block
	for _, b := range r.outer().Blocks() {
		blocks = append(blocks, clone.Block(b))
	}
	removeUnused(blocks)
	for _, l := range r.levels[1:] {
		header := clone.Block(l.Header())
		transform.SetLoopProperties(header, append(transform.LoopProperties(header), ir.MetaTuple(ir.MetaString(fallbackMark)))...)
	}
}

// runOnce sends a level's back edge to its exit.
func (l *level) runOnce() {
	exit := l.exit.To()
	if l.atTop {
		var inputs []*ir.Value
		for phi := range exit.Phis() {
			inputs = append(inputs, l.latch.Out(0).Input(l.exit.Input(phi)))
		}
		l.latch.Out(0).Redirect(exit)
		for phi := range exit.Phis() {
			l.latch.Out(0).SetInput(phi, inputs[0])
			inputs = inputs[1:]
		}
	} else {
		ir.AtEnd(l.latch).Br(exit)
	}
	for phi := range l.Header().Phis() {
		// Not Replace: debug records must not say that the variable keeps its first value.
		for use := range phi.Uses() {
			use.Set(phi.Arg(0))
		}
		phi.Remove()
	}
}

// removeUnused removes from the blocks what neither an effect nor other code depends on.
func removeUnused(blocks []*ir.Block) {
	unused := map[*ir.Value]bool{}
	var all, work []*ir.Value
	for _, b := range blocks {
		for v := range b.Instrs() {
			unused[v], all = true, append(all, v)
		}
	}
	for _, v := range all {
		needed := isRoot(v) || isHint(v)
		for use := range v.Uses() {
			needed = needed || !unused[use.User]
		}
		if needed {
			work = append(work, v)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		if v := work[0]; unused[v] {
			unused[v] = false
			for _, arg := range v.Args() {
				work = append(work, arg)
			}
		}
	}
	all = slices.DeleteFunc(all, func(v *ir.Value) bool { return !unused[v] })
	for _, v := range all {
		for use := range v.Uses() {
			use.Set(ir.Poison(v.Type()))
		}
	}
	for _, v := range all {
		v.Remove()
	}
}
