package transform_test

import (
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// With addresses of three bits, every way for two ranges to lie can be tried, wrapped or not.
func TestApart(t *testing.T) {
	m, err := ir.Parse("empty.ll", []byte("define void @f() {\n  ret void\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	var evaluate func(v *ir.Value) *ir.Value
	evaluate = func(v *ir.Value) *ir.Value {
		if v.IsConst() {
			return v
		}
		return analysis.Fold(v, []*ir.Value{evaluate(v.Arg(0)), evaluate(v.Arg(1))})
	}
	bytesOf := func(start, length int64) (set uint8) {
		for i := range length {
			set |= 1 << ((start + i) % 8)
		}
		return set
	}
	b, address := ir.AtEnd(m.Func("f").Entry()), ir.IntType(3)
	for i := range int64(8 * 8 * 8 * 8) {
		p, n, q, m := i%8, i/8%8, i/64%8, i/512
		got := evaluate(transform.Apart(b, ir.Int(address, p), ir.Int(address, n), ir.Int(address, q), ir.Int(address, m))) == ir.Bool(true)
		if want := bytesOf(p, n)&bytesOf(q, m) == 0; got != want && (got || n > 0 && m > 0) {
			t.Fatalf("%d bytes at %d and %d at %d: apart is %t", n, p, m, q, got)
		}
	}
}
