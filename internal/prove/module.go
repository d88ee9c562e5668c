package prove

import (
	"context"
	"sync/atomic"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/encode"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A Change is a function or a variable that differs between two versions of a module.
type Change struct {
	Name       string
	IsVariable bool
	Result
}

// Changed returns the functions of one module that read otherwise in another.
func Changed(before, after *ir.Module) (changed []*ir.Func) {
	for f := range before.Funcs() {
		if other := after.Func(f.Name()); other != nil && other.String() != f.String() {
			changed = append(changed, f)
		}
	}
	return changed
}

// A Batch is some functions to prove.
type Batch struct {
	Before, After *ir.Module
	Names         []string // of functions that both define

	Jobs     int                   // zero means one for each core
	Progress func(done, total int) // may be nil, and is called from many goroutines
}

// Changes proves each function of a batch. It adds the variables that a pass on the whole
// module changed, of which nothing is proved. What the context leaves no time for is unknown.
func Changes(ctx context.Context, b Batch, options Options) []Change {
	changes := make([]Change, len(b.Names))
	for i, name := range b.Names {
		changes[i] = Change{Name: name, Result: Result{Verdict: Unknown, Reason: "there was no time left"}}
	}
	var done atomic.Int64
	_ = proc.Each(ctx, b.Jobs, len(changes), func(i int) error {
		changes[i].Result = Refinement(ctx, b.Before.Func(b.Names[i]), b.After.Func(b.Names[i]), options)
		if b.Progress != nil {
			b.Progress(int(done.Add(1)), len(changes))
		}
		return nil
	})
	if options.Alone {
		return changes
	}
	for g := range b.Before.Globals() {
		if other := b.After.Global(g.Name()); other != nil && !g.IsFunc() && !encode.SameGlobal(g, other) {
			changes = append(changes, Change{g.Name(), true, Result{Verdict: Unknown, Reason: "a change to a variable is not modelled"}})
		}
	}
	return changes
}
