package da_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var (
	modules = flag.String("modules", "../../bench/programs/*.ll", "the programs whose dependences are traced")
	steps   = flag.Int64("steps", 100_000, "how far each of them runs")
)

// A frame follows the latest call of a function.
type frame struct {
	*claims
	block    *ir.Block // nil once a recursive call has ended, whose caller is not followed
	counters []int64
	visits   int
	recent   map[uint64][]event // by address, the latest of a few instructions
}

func (fr *frame) enter(from, to *ir.Block) {
	if from == nil {
		fr.recent = map[uint64][]event{}
	} else if from != fr.block {
		fr.block = nil
		return
	}
	fr.block, fr.visits = to, fr.visits+1
	count(fr.forest, fr.counters, from, to)
}

// Real programs bring what the generator lacks: type tags, noalias, calls and many objects.
func TestAgainstTracedPrograms(t *testing.T) {
	files, _ := filepath.Glob(*modules)
	meetings := 0
	for _, file := range files {
		m := promoted(t, file)
		frames := map[*ir.Func]*frame{}
		enter := func(from, to *ir.Block) {
			f := to.Func()
			if frames[f] == nil {
				frames[f] = &frame{claims: claimsOf(f, analysis.DependenceOptions{}), counters: make([]int64, len(analysis.Loops(f).All()))}
			}
			frames[f].enter(from, to)
		}
		access := func(v *ir.Value, a interp.Access) {
			fr := frames[v.Func()]
			if fr.block != v.Block() {
				return
			}
			now := newEvent(fr.forest, fr.counters, v, a, fr.visits)
			earlier := fr.recent[a.Address]
			for _, e := range earlier {
				if !e.Write && !now.Write { // noalias says nothing of two reads
					continue
				}
				meetings++
				if why := fr.check(e, now) + fr.check(now, e); why != "" {
					t.Fatalf("%s, @%s:\n%s in %v\n%s in %v\noverlap; the claim is that %s", file, v.Func().Name(), e.instr, e.iterations, v, now.iterations, why)
				}
			}
			earlier = slices.DeleteFunc(earlier, func(e event) bool { return e.instr == v })
			fr.recent[a.Address] = append(earlier[max(0, len(earlier)-5):], now)
		}
		// A run that is cut short has still made its accesses.
		_, _ = interp.Load(m).Main([]string{"program"}, interp.Options{MaxSteps: *steps, Trace: &interp.Tracer{Block: enter, Access: access}})
	}
	if t.Logf("%d overlaps in %d programs", meetings, len(files)); meetings < 1000 {
		t.Error("too few for the test to prove anything")
	}
}

func promoted(t *testing.T, file string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := ir.Parse(file, text)
	if err != nil {
		t.Fatal(err)
	}
	step, err := mem2reg.Pass.Configure(nil)
	if err == nil {
		_, err = step.RunModule(m, pass.Request{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}
