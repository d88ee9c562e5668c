package loopnest

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// remark says what p does.
func (p *plan) remark() string {
	if !p.c.WantsRemarks() {
		return ""
	}
	var text string
	if p.kind == jam {
		text = fmt.Sprintf("unrolled the loop by %d and jammed it into %s", p.unroll, p.describeLoop(p.hottest))
	} else {
		text = "distributed the loop and interchanged it with " + p.describeLoop(p.hottest)
	}
	if slices.ContainsFunc(slices.Collect(allParts(p.body)), p.isUnrolled) {
		text += fmt.Sprintf(", which is unrolled by %d and jammed", p.unroll)
	}
	if n := len(p.expanded); n > 0 {
		text += fmt.Sprintf("; %s expanded to %d elements", counted(n, "scalar is", "scalars are"), p.strip)
	}
	switch c := p.assume.Conditions(); {
	case len(c.Apart) > 0:
		text += "; the sizes and " + counted(len(c.Apart), "pair", "pairs") + " of address ranges are tested first"
	case len(c.NonNegative) > 0:
		text += "; the sizes are tested first"
	}
	if len(p.rowTests) > 0 {
		text += ", and each row of a table"
	}
	return text
}

func counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}

// placeOf returns the instruction that has the place of l in the source. The header's branch may be an inner loop's.
func placeOf(l *analysis.Loop) *ir.Value { return l.Latches()[0].Terminator() }

func (p *plan) describeLoop(l *analysis.Loop) string {
	if where, ok := p.c.Where(placeOf(l)); ok {
		return "the loop at " + where
	}
	return "loop " + l.String()
}

func (p *plan) conflict(src, dst *ir.Value) error {
	if !p.c.WantsRemarks() {
		return &conflict{"a dependence forbids another order"}
	}
	d := p.assume.Between(src, dst)
	if d.Kind == analysis.Confused || d.Kind == analysis.Independent {
		return &conflict{fmt.Sprintf("%s may overlap with %s, and no test in front of the nest can tell", p.describe(src), p.describe(dst))}
	}
	return &conflict{fmt.Sprintf("the %s dependence from %s to %s forbids another order", d.Kind, p.describe(src), p.describe(dst))}
}

// describe names an access by its place in the source, or failing that by its operand.
func (p *plan) describe(v *ir.Value) string {
	text := "the " + v.Op().String()
	if where, ok := p.c.Where(v); ok {
		return text + " at " + where
	}
	if address := v.Address(); address != nil {
		return text + " at " + address.Ref()
	}
	return text
}
