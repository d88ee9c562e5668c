// Package looprotate moves the test of a loop from its top to its bottom.
//
//	while test {          if test {
//		body        =>        do { body } while test
//	}                     }
//
// The same instructions run in the same order: the first test is now a copy in front
// of the loop. Each iteration saves a jump, and the body is sure to run once the loop
// is entered, which lets licm move loads and stores out of it.
//
// A loop that already ends with a test, or whose test is large or must not be copied,
// is left as it is.
package looprotate

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var maxHeaderSize = pass.Int("max-header-size", 16, "the most instructions to copy in front of a loop").Tunable()

// Pass is loop-rotate.
var Pass = &pass.Pass{
	Name:      "loop-rotate",
	Doc:       "move the test of each loop to its bottom",
	Options:   []pass.Option{maxHeaderSize},
	Func:      run,
	LoopsOnly: true,
}

func run(c *pass.Context, f *ir.Func) error {
	limit := maxHeaderSize.Get(c)
	var chosen []*analysis.Loop
	for _, l := range analysis.Loops(f).All() {
		if transform.IsRotated(l) {
			continue
		}
		test := l.Header().Terminator()
		if f.Attrs().Has("minsize") {
			c.Missed(test, "loop not rotated: the function is to be as small as possible")
		} else if err := transform.CheckRotatable(l, limit); err != nil {
			c.Missed(test, "loop not rotated: %v", err)
		} else {
			c.Applied(test, "loop rotated")
			c.Count("loops-rotated", 1)
			chosen = append(chosen, l)
		}
	}
	transform.RotateLoops(limit, chosen...)
	return nil
}
