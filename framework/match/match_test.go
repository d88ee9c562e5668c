package match_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/match"
)

func Example() {
	m, err := ir.Parse("even.ll", []byte(`
define i32 @even(i32 %n) {
  %twice = mul i32 2, %n
  %sum = add i32 %n, %twice
  ret i32 %sum
}`))
	if err != nil {
		log.Fatal(err)
	}
	var x *ir.Value
	var factor int64
	multipleOfSelf := match.Binary(ir.Add, match.Binary(ir.Mul, match.Bind(&x), match.Int(&factor)), match.Same(&x))
	for v := range m.Func("even").Instrs() {
		if multipleOfSelf(v) {
			fmt.Printf("%s is %d * %s\n", v.Ref(), factor+1, x.Ref())
		}
	}
	// Output: %sum is 3 * %n
}

func TestPatterns(t *testing.T) {
	m, err := ir.Parse("shapes.ll", []byte(`
declare i8 @llvm.umin.i8(i8, i8)
define void @f(i8 %x, i1 %p, i1 %q, <2 x i8> %v) {
  %not = xor i8 -1, %x
  %lanes = xor <2 x i8> %v, <i8 -1, i8 -1>
  %neg = sub nsw i8 0, %not
  %same = sub i8 %x, 0
  %less = icmp ult i8 200, %x
  %and = and i1 %p, %q
  %lazy = select i1 %p, i1 %q, i1 false
  %or = select i1 %p, i1 true, i1 %q
  %bits = and i8 %x, %x
  %min = call i8 @llvm.umin.i8(i8 %x, i8 200)
  ret void
}`))
	if err != nil {
		t.Fatal(err)
	}
	f := m.Func("f")
	var pred ir.Pred
	var n uint64
	x := match.Is(f.Params()[0])
	for _, test := range []struct {
		pattern match.Pattern
		want    string
	}{
		{match.Not(match.Any), "%not%lanes"},
		{match.OneUse(match.Not(match.Any)), "%not"},
		{match.Neg(match.Any), "%neg"},
		{match.WithFlags(ir.NSW, match.Any), "%neg"},
		{match.Op(ir.Xor, x, match.Any), ""},
		{match.Cmp(&pred, x, match.Uint(&n)), "%less"},
		{match.LogicalAnd(match.Any, match.Any), "%and%lazy"},
		{match.Either(match.LogicalOr(match.Any, match.Any), match.Intrinsic("llvm.umin", x, match.Const(200))), "%or%min"},
	} {
		got := ""
		for v := range f.Instrs() {
			if test.pattern(v) {
				got += v.Ref()
			}
		}
		if got != test.want {
			t.Errorf("matched %q, want %q", got, test.want)
		}
	}
	if pred != ir.UGT || n != 200 {
		t.Errorf("the comparison is x %s %d, want x ugt 200", pred, n)
	}
}
