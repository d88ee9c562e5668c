// Package fields keeps fields in registers across stores that only might alias them.
//
//	                                    out, pos = s.out, s.pos
//	for i := range n {                  if out[pos:pos+n] is apart from s {
//		s.out[s.pos] = in[i]      =>        for i := range n { out[pos] = in[i]; pos++ }
//		s.pos++                             s.pos = pos
//	}                                   } else the original loop
//
// A store of a byte may change anything, so LLVM loads each field again after it. The
// pass first rewrites the loop as if no such store hit a field. That makes the addresses
// simple enough to bound, and it tests those bounds in front of the loop.
//
// That is correct by induction: until a store first hits a field the two loops do the
// same, so that store is within its bounds, which the test has shown to miss the field.
// Stores to a field stay where they are unless nothing else in the loop can read it.
//
// A field is loaded early only if the loop is sure to touch its object at or beyond it.
// That also serves loops that need no test, where LLVM does not dare to hoist the load.
//
// It leaves alone fields that a call may write, and functions that a sanitiser watches.
package fields

import (
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	maxLoopSize = pass.Int("max-loop-size", 250, "the largest loop to look at, in instructions").Tunable()
	minSaving   = pass.Int("min-saving", 6, "the percentage of a trip's instructions that must go for the loop to be copied").Tunable()
)

// Pass promotes fields.
var Pass = &pass.Pass{
	Name:      "promote-fields",
	Doc:       "keep fields in registers across stores that only might alias them",
	Options:   []pass.Option{maxLoopSize, minSaving},
	Func:      run,
	LoopsOnly: true,
}

// maxAttempts bounds the loops of a function that are rewritten, as each takes a walk over all of it.
const maxAttempts = 12

var (
	errUnbounded = errors.New("a store that may alias a field has an address that cannot be bounded in front of the loop")
	errCostly    = errors.New("keeping the fields in registers saves too little for the test and the copy")
	errShape     = errors.New("the loop cannot be given a preheader, or its values cannot be passed out")
)

func run(c *pass.Context, f *ir.Func) error {
	if !analysis.MayHaveCycle(f) || isSanitized(f) {
		return nil
	}
	var headers []*ir.Block
	for _, l := range slices.Backward(analysis.Loops(f).All()) {
		headers = append(headers, l.Header())
	}
	attempts := 0
	var versioned []*ir.Block
	for _, header := range headers {
		l := analysis.Loops(f).Of(header)
		if attempts == maxAttempts || l == nil || slices.ContainsFunc(versioned, l.Contains) || transform.IsColdLoop(l) {
			continue
		}
		p := survey(l, maxLoopSize.Get(c))
		if p == nil {
			continue
		}
		at := p.fields[0].loads[0]
		err := p.checkProfit(float64(minSaving.Get(c)) / 100)
		if err == nil {
			attempts++
			f.Try(func() bool {
				err = p.apply()
				return err == nil
			})
		}
		switch {
		case err != nil:
			c.Missed(at, "%s", err)
			continue
		case p.needsTest():
			versioned = append(versioned, header)
			c.Applied(at, "kept fields in registers, behind a test that the loop's stores miss them")
		default:
			c.Applied(at, "kept fields in registers")
		}
		c.Count("fields promoted", len(p.fields))
	}
	return nil
}

func isSanitized(f *ir.Func) bool {
	names := []string{"sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag", "sanitize_thread", "sanitize_type"}
	return slices.ContainsFunc(names, f.Attrs().Has)
}
