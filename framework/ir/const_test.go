package ir_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

// constantOf parses a typed constant in a module with the given data layout.
func constantOf(t *testing.T, layout, text string) (*ir.Value, *ir.DataLayout) {
	t.Helper()
	m := parse(t, `target datalayout = "`+layout+`"`+"\n@g = global "+text)
	return m.Global("g").Init(), m.Layout()
}

func TestEqualConstantsAreOneValue(t *testing.T) {
	pair := ir.VectorType(2, ir.I8)
	for text, want := range map[string]*ir.Value{
		"i8 255":                    ir.Int(ir.I8, -1),
		"i8 u0xFF":                  ir.Int(ir.I8, -1),
		"i1 1":                      ir.Bool(true),
		"i64 18446744073709551615":  ir.Int(ir.I64, -1),
		"i128 -1":                   ir.BigInt(ir.IntType(128), new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 128), big.NewInt(1))),
		"i32 zeroinitializer":       ir.Int(ir.I32, 0),
		"float 0x3FF8000000000000":  ir.Float(ir.F32, 1.5),
		"double 0x7FF0000000000000": ir.Float(ir.F64, math.Inf(1)),
		"<2 x i8> <i8 3, i8 3>":     ir.Int(pair, 3),
		"<2 x i8> <i8 0, i8 0>":     ir.Zero(pair),
		"ptr zeroinitializer":       ir.Zero(ir.Ptr),
	} {
		if got, _ := constantOf(t, "", text); got != want {
			t.Errorf("%s is read as %s, which is not the value %s", text, got, want)
		}
	}
	if negative := ir.Float(ir.F64, math.Copysign(0, -1)); negative == ir.Zero(ir.F64) || negative.IsZero() {
		t.Error("-0.0 counts as zero")
	}
}

func TestSizesAndAlignments(t *testing.T) {
	const x86, i386 = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128", "e-p:32:32-f64:32:64-f80:32-n8:16:32"
	for _, c := range []struct {
		layout, typ  string
		size, stored int64
		align        int
	}{
		{x86, "i1", 1, 1, 1},
		{x86, "i24", 4, 3, 4},
		{x86, "i128", 16, 16, 16},
		{x86, "i200", 32, 25, 16},
		{x86, "x86_fp80", 16, 10, 16},
		{x86, "<3 x float>", 16, 12, 16},
		{x86, "<8 x i1>", 1, 1, 1},
		{x86, "[3 x i24]", 12, 12, 4},
		{x86, "{ i8, i64, i8 }", 24, 24, 8},
		{x86, "<{ i8, i64, i8 }>", 10, 10, 1},
		{x86, "{}", 0, 0, 1},
		{i386, "{ i8, i64, ptr }", 16, 16, 4},
		{i386, "x86_fp80", 12, 10, 4},
	} {
		v, l := constantOf(t, c.layout, c.typ+" undef")
		if typ := v.Type(); l.SizeOf(typ) != c.size || l.StoreSizeOf(typ) != c.stored || l.AlignOf(typ) != c.align {
			t.Errorf("%+v: got %d, %d and %d", c, l.SizeOf(typ), l.StoreSizeOf(typ), l.AlignOf(typ))
		}
	}
}
