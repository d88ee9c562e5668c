package prove

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/testing/testenv"
)

// scaled returns how many cases to try: LLPASS_CASES, or else few.
func scaled(t *testing.T, few int) int {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("LLPASS_CASES"), strconv.Itoa(few)))
	if err != nil {
		t.Fatal(err)
	}
	return count
}

// plant makes one careless edit at v. The result may not verify, or may be the same.
func plant(random *rand.Rand, v *ir.Value, instrs []*ir.Value) {
	other, i := instrs[random.IntN(len(instrs))], random.IntN(max(v.NumArgs(), 1))
	isPlain := !v.Op().IsTerminator() && v.Op() != ir.Phi && !v.Op().IsPad() && v.Op() != ir.Alloca
	isOperand := v.NumArgs() > 0 && v.Op() != ir.Alloca && v.Op() != ir.ShuffleVector && v.Intrinsic() == "" && v.Arg(i) != v.Callee()
	switch kind := random.IntN(11); {
	case kind == 0 && v.Op() == ir.ICmp:
		v.SetPred(ir.EQ + ir.Pred(random.IntN(10)))
	case kind == 1 && v.Op() == ir.CondBr:
		v.SwapSuccs()
	case kind == 2 && v.NumArgs() >= 2 && isOperand && v.Arg(0).Type() == v.Arg(1).Type():
		first := v.Arg(0)
		v.SetArg(0, v.Arg(1))
		v.SetArg(1, first)
	case kind == 3 && isOperand && v.Arg(i).Op() == ir.ConstInt && (v.Op() != ir.GEP || i == 1):
		v.SetArg(i, ir.BigInt(v.Arg(i).Type(), new(big.Int).Add(v.Arg(i).BigInt(), big.NewInt(1))))
	case kind == 4 && isPlain:
		v.SetFlags(v.Flags() | []ir.Flags{ir.NSW, ir.NUW, ir.Exact, ir.Disjoint, ir.NNeg, ir.SameSign, ir.InBounds, ir.NNaN}[random.IntN(8)])
	case kind == 5 && isPlain && !v.HasUses():
		v.Remove()
	case kind == 6 && isOperand && other.Type() == v.Arg(i).Type():
		v.SetArg(i, other)
	case kind == 7 && isPlain && other != v && other.Op() != ir.Phi && !other.Op().IsPad():
		v.MoveBefore(other)
	case kind == 8 && v.IsSimple():
		v.SetAlign(2 * v.Align())
	case kind == 9 && v.Op().IsBinary() && v.Op() <= ir.Xor:
		v.Replace(ir.Before(v).Binary(ir.Add+ir.Op(random.IntN(int(ir.Xor-ir.Add)+1)), v.Arg(0), v.Arg(1)))
	case kind == 10 && isOperand && v.Arg(i).Type().IsInt() && !v.Arg(i).IsConst() && random.IntN(3) == 0:
		v.SetArg(i, ir.Undef(v.Arg(i).Type()))
	}
}

// No bug that the interpreter can show may be proved. LLPASS_PROGRAMS is a pattern of other modules to plant them in.
func TestPlantedBugs(t *testing.T) {
	const largest = 150
	paths, _ := filepath.Glob(cmp.Or(os.Getenv("LLPASS_PROGRAMS"), filepath.Join(testenv.Root(t), "bench", "programs", "*.ll")))
	var files [][][2]*ir.Func
	for _, path := range paths {
		text, err := os.ReadFile(path)
		before, beforeError := ir.Parse(path, text)
		after, _ := ir.Parse(path, text)
		if err = cmp.Or(err, beforeError); err != nil {
			t.Fatal(err)
		}
		var funcs [][2]*ir.Func
		for f := range before.Funcs() {
			if f.NumValues() <= largest {
				funcs = append(funcs, [2]*ir.Func{f, after.Func(f.Name())})
			}
		}
		if funcs != nil {
			files = append(files, funcs)
		}
	}
	options := Options{Solvers: bothSolvers(t), Limit: 2 * time.Second, Alone: true, Samples: 8}
	random, count := rand.New(rand.NewPCG(1, 0)), scaled(t, 30)
	verdicts := map[Verdict]int{}
	for planted := 0; planted < count; {
		funcs := files[random.IntN(len(files))]
		both := funcs[random.IntN(len(funcs))]
		source, target := both[0], both[1]
		target.Try(func() bool {
			instrs := slices.Collect(target.Instrs())
			plant(random, instrs[random.IntN(len(instrs))], instrs)
			if target.Verify() != nil || target.String() == source.String() {
				return false
			}
			planted++
			r := Refinement(t.Context(), source, target, options)
			verdicts[r.Verdict]++
			if r.Verdict == Proved { // some edits are harmless
				sampling := refine.Sampling{Inputs: refine.NewInputs(source, 1, true), Count: 200, Alone: true}
				if found, _ := refine.NewPair(source.Module(), target.Module()).Sample(sampling); found != nil {
					t.Errorf("proved, but at %s: %s\n%s\n%s", found.Call, found.Reason, source, target)
				}
			} else if strings.Contains(r.Reason, "prover failed") {
				t.Errorf("%s\n%s\n%s", r.Reason, source, target)
			}
			if planted%50 == 0 || planted == count {
				t.Logf("of %d edits, %d are proved, %d refuted and %d unknown", planted, verdicts[Proved], verdicts[Refuted], verdicts[Unknown])
			}
			return false
		})
	}
	if verdicts[Refuted] == 0 || verdicts[Proved] == 0 {
		t.Error("the edits should include bugs and harmless ones")
	}
}
