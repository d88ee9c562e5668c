package term

import "slices"

// logic gives each function of the atoms one term. An atom is a truth value that is no
// connective, or one whose diagram would be too large.
type logic struct {
	diagrams
	atoms   []*Term // by variable
	terms   map[node]*Term
	matched map[*Term]node // whether a term equals any of the constants that it was compared with
}

func (l *logic) init(no, yes *Term) {
	l.diagrams.init()
	no.node, yes.node = falseNode, trueNode
	l.terms = map[node]*Term{falseNode: no, trueNode: yes}
	l.matched = map[*Term]node{}
}

func (l *logic) nodeOf(t *Term) node {
	if t.node != noNode {
		return t.node
	}
	t.node = l.decide(int32(len(l.atoms)), falseNode, trueNode)
	l.atoms = append(l.atoms, t)
	if t.op == opEq && t.args[1].value != nil {
		// Equal to this constant means equal to no earlier one, so the cases of a switch exclude each other.
		l.begin()
		earlier := l.matched[t.args[0]]
		only, either := l.ite(earlier, falseNode, t.node), l.ite(earlier, trueNode, t.node)
		if only != noNode && either != noNode {
			t.node, l.matched[t.args[0]] = only, either
		}
	}
	l.terms[t.node] = t
	return t.node
}

// connect is Ite on truth values.
func (b *Builder) connect(c, x, y *Term) *Term {
	l := &b.logic
	f, g, h := l.nodeOf(c), l.nodeOf(x), l.nodeOf(y)
	l.begin()
	n := l.ite(f, g, h)
	if t := l.terms[n]; t != nil {
		return t
	}
	t := b.make(opIte, Bool, c, x, y)
	if n != noNode && t.node == noNode {
		t.node, l.terms[n] = n, t
	}
	return t
}

// within returns a truth value that agrees with t where care holds.
func (b *Builder) within(care, t *Term) *Term {
	if care == b.True || t.value != nil {
		return t
	}
	l := &b.logic
	c, f := l.nodeOf(care), l.nodeOf(t)
	l.begin()
	n := l.constrain(f, c)
	if n == noNode {
		return t
	}
	return b.spell(n, map[node]*Term{})
}

func (b *Builder) spell(n node, done map[node]*Term) *Term {
	if t := b.logic.terms[n]; t != nil {
		return t
	}
	if done[n] == nil {
		k := b.logic.nodes[n]
		done[n] = b.Ite(b.logic.atoms[k.variable], b.spell(k.high, done), b.spell(k.low, done))
	}
	return done[n]
}

// Atoms returns the truth values that t is a function of.
func (b *Builder) Atoms(t *Term) (atoms []*Term) {
	l := &b.logic
	seen := map[node]bool{falseNode: true, trueNode: true}
	var variables []int32
	var visit func(n node)
	visit = func(n node) {
		if !seen[n] {
			seen[n] = true
			variables = append(variables, l.nodes[n].variable)
			visit(l.nodes[n].low)
			visit(l.nodes[n].high)
		}
	}
	visit(l.nodeOf(t))
	slices.Sort(variables)
	for _, variable := range slices.Compact(variables) {
		atoms = append(atoms, l.atoms[variable])
	}
	return atoms
}

// Not inverts every bit.
func (b *Builder) Not(x *Term) *Term {
	if x.width == Bool {
		return b.Ite(x, b.False, b.True)
	}
	return b.Xor(x, b.Int(x.width, -1))
}

// All returns the conjunction of truth values.
func (b *Builder) All(terms ...*Term) *Term {
	all := b.True
	for _, t := range terms {
		all = b.And(all, t)
	}
	return all
}

// Any returns the disjunction of truth values.
func (b *Builder) Any(terms ...*Term) *Term {
	some := b.False
	for _, t := range terms {
		some = b.Or(some, t)
	}
	return some
}

// Unless returns "x and not y".
func (b *Builder) Unless(x, y *Term) *Term { return b.Ite(y, b.False, x) }

// Implies returns "y or not x".
func (b *Builder) Implies(x, y *Term) *Term { return b.Ite(x, y, b.True) }

// NotBoth returns "not x or not y". It is cheap, as it does not look for an equal term.
func (b *Builder) NotBoth(x, y *Term) *Term {
	return b.make(opIte, Bool, b.make(opIte, Bool, x, y, b.False), b.False, b.True)
}
