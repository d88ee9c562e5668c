package da

import (
	"io"
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/analysis"
)

// printPairs writes each access against itself and against those after it.
func printPairs(w io.Writer, dependences *analysis.Dependences, normalize bool) error {
	accesses := dependences.Accesses()
	texts := make([]string, len(accesses))
	for i, v := range accesses {
		texts[i] = v.String()
	}
	var out []byte
	for i, src := range accesses {
		out = out[:0]
		for j := i; j < len(accesses); j++ {
			out = append(append(out, "Src:  "...), texts[i]...)
			out = append(append(out, " --> Dst:  "...), texts[j]...)
			out = append(out, "\n  da analyze - "...)
			out = appendAnswer(out, dependences, dependences.Between(src, accesses[j]), normalize)
			out = append(out, "!\n"...)
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	return nil
}

func appendAnswer(out []byte, dependences *analysis.Dependences, d analysis.Dependence, normalize bool) []byte {
	if d.Kind == analysis.Independent || d.Kind == analysis.Confused {
		return append(out, d.Kind.String()...)
	}
	if normalize && leadsBack(d) {
		out, d = append(out, "normalized - "...), reversed(d)
	}
	withinIteration := d.SameIteration && d.Src != d.Dst
	fused := dependences.Fused(d.Src, d.Dst)
	if d.Consistent && fused == nil {
		out = append(out, "consistent "...)
	}
	out = appendVector(append(out, d.Kind.String()...), d.Levels, withinIteration)
	if fused != nil {
		out = strconv.AppendInt(append(out, " / assuming "...), int64(len(fused)-len(d.Levels)), 10)
		out = appendVector(append(out, " loop level(s) fused: "...), fused, withinIteration)
	}
	return out
}

// leadsBack reports whether, in the outermost loop where they may differ, the source's iteration cannot be the earlier.
func leadsBack(d analysis.Dependence) bool {
	i := slices.IndexFunc(d.Levels, func(l analysis.DependenceLevel) bool { return l.Direction != analysis.DirectionEqual })
	return i >= 0 && d.Levels[i].Direction&analysis.DirectionLess == 0
}

// reversed returns d with its source and destination exchanged.
func reversed(d analysis.Dependence) analysis.Dependence {
	d.Src, d.Dst, d.Levels = d.Dst, d.Src, slices.Clone(d.Levels)
	switch d.Kind {
	case analysis.FlowDependence:
		d.Kind = analysis.AntiDependence
	case analysis.AntiDependence:
		d.Kind = analysis.FlowDependence
	}
	const unequal = analysis.DirectionLess | analysis.DirectionGreater
	for i := range d.Levels {
		l := &d.Levels[i]
		if ways := l.Direction & unequal; ways != 0 && ways != unequal {
			l.Direction ^= unequal
		}
		if l.Distance = -l.Distance; l.SymbolicDistance != "" {
			l.SymbolicDistance = "(-1 * " + l.SymbolicDistance + ")"
		}
	}
	return d
}

func appendVector(out []byte, levels []analysis.DependenceLevel, withinIteration bool) []byte {
	out = append(out, " ["...)
	for i, l := range levels {
		if i > 0 {
			out = append(out, ' ')
		}
		if l.PeelFirst {
			out = append(out, 'p')
		}
		switch {
		case l.HasDistance:
			out = strconv.AppendInt(out, l.Distance, 10)
		case l.Direction != analysis.DirectionAny:
			out = append(out, l.Direction.String()...)
		case l.SymbolicDistance != "":
			out = append(out, l.SymbolicDistance...)
		case l.Scalar:
			out = append(out, 'S')
		default:
			out = append(out, '*')
		}
		if l.PeelLast {
			out = append(out, 'p')
		}
	}
	if withinIteration {
		out = append(out, "|<"...)
	}
	return append(out, ']')
}
