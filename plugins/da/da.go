// Package da prints the dependences between a function's memory accesses, as
// opt's print<da> does, and remarks on which loops are parallel.
//
//	for i := range 50 {
//		a[i+1] = 7    =>    consistent flow [1]
//		v = a[i]
//
// It changes nothing. The answers are those of [analysis.Dependences], which
// any plugin may ask: each one that rules something out is a proof.
package da

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

const allTests = "all"

var tests = analysis.DependenceTests()

var (
	pairs       = pass.Bool("pairs", true, "print every pair of accesses; without it there are only remarks")
	normalized  = pass.Bool("normalized-results", false, "turn a dependence round if it leads back in time")
	delinearize = pass.Bool("delinearize", true, "split addresses into a subscript for each dimension")
	exact       = pass.Bool("exact", true, "run the exact test after the classic ones")
	onlyTest    = pass.String("enable-dependence-test", allTests, "run one test alone: "+strings.Join(tests, ", "), append(tests, allTests)...)
	workLimit   = pass.Int("work-limit", analysis.DefaultDependenceWork, "the most constraints to handle for one pair")
)

// Pass is print<da>.
var Pass = &pass.Pass{
	Name:     "print<da>",
	Aliases:  []string{"da"},
	Doc:      "print the dependences between memory accesses, and remark on parallel loops",
	Options:  []pass.Option{pairs, normalized, delinearize, exact, onlyTest, workLimit},
	Func:     run,
	Required: true,
}

func run(c *pass.Context, f *ir.Func) error {
	options := analysis.DependenceOptions{NoDelinearize: !delinearize.Get(c), NoExact: !exact.Get(c), WorkLimit: workLimit.Get(c)}
	if options.WorkLimit < 1 {
		return fmt.Errorf("work-limit is %d, and must be at least 1", options.WorkLimit)
	}
	if only := onlyTest.Get(c); only != allTests {
		options.Only = only
	}
	dependences := analysis.DependencesOf(f, options)
	if pairs.Get(c) {
		c.Printf("Printing analysis 'Dependence Analysis' for function '%s':\n", printable(f.Name()))
		if err := printPairs(c, dependences, normalized.Get(c)); err != nil {
			return err
		}
	}
	if c.WantsRemarks() {
		for _, l := range analysis.Loops(f).All() {
			remarkOn(c, dependences, l)
		}
	}
	return nil
}

// printable keeps a name from steering the terminal.
func printable(name string) string {
	quoted := strconv.QuoteToGraphic(name)
	return quoted[1 : len(quoted)-1]
}
