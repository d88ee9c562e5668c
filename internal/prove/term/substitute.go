package term

// Refresh returns a function that replaces the loose variables in terms. It asks once
// for the replacement of each, so the terms that it is given stay related.
func (b *Builder) Refresh(replace func(variable *Term) *Term) func(*Term) *Term {
	return b.rewriter(func(t *Term) bool { return !t.loose }, replace)
}

// Substitute returns a function that replaces some variables in terms.
func (b *Builder) Substitute(values map[*Term]*Term) func(*Term) *Term {
	return b.rewriter(func(t *Term) bool { return t.value != nil }, func(variable *Term) *Term {
		if value := values[variable]; value != nil {
			return value
		}
		return variable
	})
}

func (b *Builder) rewriter(skip func(*Term) bool, replace func(variable *Term) *Term) func(*Term) *Term {
	var done map[*Term]*Term
	var rewrite func(t *Term) *Term
	rewrite = func(t *Term) *Term {
		if skip(t) {
			return t
		}
		if result := done[t]; result != nil {
			return result
		}
		args, changed := make([]*Term, len(t.args)), false
		for i, arg := range t.args {
			args[i] = rewrite(arg)
			changed = changed || args[i] != arg
		}
		result := t
		if t.IsVariable() {
			result = replace(t)
		} else if changed {
			result = b.remake(t, args)
		}
		if done == nil {
			done = map[*Term]*Term{}
		}
		done[t] = result
		return result
	}
	return rewrite
}

// remake returns t's operation on other operands.
func (b *Builder) remake(t *Term, args []*Term) *Term {
	switch t.op {
	case opApply:
		return b.Apply(t.name, t.width, args...)
	case opIte:
		return b.Ite(args[0], args[1], args[2])
	case opEq:
		return b.Eq(args[0], args[1])
	case opUlt, opSlt:
		return b.Less(args[0], args[1], t.op == opSlt)
	case opConcat:
		return b.Concat(args[0], args[1])
	case opExtract:
		return b.Extract(args[0], t.aux, t.width)
	case opSExt:
		return b.Resize(args[0], t.width, true)
	case opFloat:
		return b.Float(FloatOp(t.aux), t.width, args...)
	}
	return b.binary(t.op, args[0], args[1])
}

// Mentioned returns a function that reports whether a term occurs in any of the roots.
func Mentioned(roots ...*Term) func(*Term) bool {
	seen := map[*Term]bool{}
	var visit func(t *Term)
	visit = func(t *Term) {
		if !seen[t] {
			seen[t] = true
			for _, arg := range t.args {
				visit(arg)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return func(t *Term) bool { return seen[t] }
}

// Expand returns a query without its quantifier, if that is over so few bits that all their values can be listed.
func (b *Builder) Expand(q Query) Query {
	const mostBits = 4
	bits := 0
	for _, variable := range q.Whatever {
		bits += variable.width
	}
	if bits == 0 || bits > mostBits {
		return q
	}
	expanded := Query{Rough: q.Rough}
	for n := range int64(1) << bits {
		values := map[*Term]*Term{}
		for _, variable := range q.Whatever {
			values[variable] = b.Int(variable.width, n)
			n >>= variable.width
		}
		substitute := b.Substitute(values)
		each := func(terms []*Term) (results []*Term) {
			for _, t := range terms {
				results = append(results, substitute(t))
			}
			return results
		}
		expanded.All, expanded.Wanted = append(expanded.All, each(q.All)...), each(q.Wanted)
		for _, group := range q.Some {
			expanded.Some = append(expanded.Some, each(group))
		}
	}
	return expanded
}
