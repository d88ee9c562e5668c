package term

import (
	"cmp"
	"slices"
)

// A Case is a value, and when it is the one.
type Case struct{ When, Value *Term }

// maxCases bounds the cases that nested choices are flattened into.
const maxCases = 48

// Ite returns x if c holds, and else y.
func (b *Builder) Ite(c, x, y *Term) *Term {
	switch {
	case c == b.True || x == y:
		return x
	case c == b.False:
		return y
	case x.width == Bool:
		return b.connect(c, x, y)
	case c.op == opIte && c.args[1] == b.False && c.args[2] == b.True:
		return b.Ite(c.args[0], y, x)
	case x.op == opIte && x.args[0] == c:
		return b.Ite(c, x.args[1], y)
	case y.op == opIte && y.args[0] == c:
		return b.Ite(c, x, y.args[2])
	}
	return b.make(opIte, x.width, c, x, y)
}

// Cases splits a term into values of which exactly one is chosen. Do not modify the slice.
func (b *Builder) Cases(t *Term) []Case {
	if t.cases != nil {
		return t.cases
	}
	cases := []Case{{b.True, t}}
	if t.op == opIte && t.width != Bool {
		c, yes, no := t.args[0], b.Cases(t.args[1]), b.Cases(t.args[2])
		if len(yes)+len(no) <= maxCases {
			cases = b.appendCases(b.appendCases(nil, c, yes), b.Not(c), no)
		}
	}
	t.cases = cases
	return cases
}

// appendCases adds those of some cases that can happen when a condition holds.
func (b *Builder) appendCases(to []Case, condition *Term, cases []Case) []Case {
	for _, c := range cases {
		when := b.And(condition, c.When)
		if when == b.False {
			continue
		}
		if i := slices.IndexFunc(to, func(old Case) bool { return old.Value == c.Value }); i >= 0 {
			to[i].When = b.Or(to[i].When, when)
		} else {
			to = append(to, Case{when, c.Value})
		}
	}
	return to
}

// Choose returns the value of the case that holds. Where care holds exactly one must, and
// elsewhere the result is of no interest. It does not depend on how the choice is nested or
// ordered, so a phi and a chain of selects give the same term.
func (b *Builder) Choose(care *Term, cases ...Case) *Term {
	first := cases[0].Value
	if !slices.ContainsFunc(cases, func(c Case) bool { return c.Value != first }) {
		return first
	}
	if first.width == Bool {
		result := b.False
		for _, c := range cases {
			result = b.Or(result, b.And(c.When, c.Value))
		}
		return b.within(care, result)
	}
	var flat []Case
	for _, c := range cases {
		flat = b.appendCases(flat, b.And(care, c.When), b.Cases(c.Value))
	}
	if len(flat) == 0 {
		return first
	}
	return b.chain(care, flat)
}

func (b *Builder) chain(care *Term, cases []Case) *Term {
	slices.SortFunc(cases, func(x, y Case) int { return cmp.Compare(x.Value.id, y.Value.id) })
	result := cases[0].Value
	for _, c := range cases[1:] {
		result = b.Ite(b.within(care, c.When), c.Value, result)
	}
	return result
}

// Given returns a term that equals t where care holds, without the cases that cannot happen there.
func (b *Builder) Given(care, t *Term) *Term {
	if t.width == Bool {
		return b.within(care, t)
	}
	if t.op != opIte || care == b.True {
		return t
	}
	cases := b.Cases(t)
	possible := b.appendCases(nil, care, cases)
	if len(possible) == len(cases) || len(possible) == 0 {
		return t
	}
	return b.chain(care, possible)
}

// isTable reports whether t chooses among constants.
func (b *Builder) isTable(t *Term) bool {
	return t.op == opIte && t.width != Bool && !slices.ContainsFunc(b.Cases(t), func(c Case) bool { return c.Value.value == nil })
}

// Map applies a function to each case of t.
func (b *Builder) Map(t *Term, f func(*Term) *Term) *Term {
	cases := slices.Clone(b.Cases(t))
	for i := range cases {
		cases[i].Value = f(cases[i].Value)
	}
	return b.Choose(b.True, cases...)
}

// Same is Eq, but it also spells out the cases in which two choices are the same term.
func (b *Builder) Same(x, y *Term) *Term {
	same := b.False
	for _, c := range b.Cases(x) {
		for _, d := range b.Cases(y) {
			if c.Value == d.Value {
				same = b.Or(same, b.And(c.When, d.When))
			}
		}
	}
	return b.Or(same, b.Eq(x, y))
}
