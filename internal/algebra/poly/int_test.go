package poly

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestIntAgainstBig(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	draw := func() (Int, *big.Int) {
		x := Pow2(rng.IntN(125)).Add(IntOf(rng.Int64() >> rng.IntN(64))).Plus(-1)
		if rng.IntN(2) == 0 {
			x = x.Neg()
		}
		b, _ := new(big.Int).SetString(x.String(), 10)
		return x, b
	}
	for range 20000 {
		x, a := draw()
		y, b := draw()
		check := func(op string, got Int, want *big.Int) {
			if want.BitLen() > 125 && got == InvalidInt || got.String() == want.String() {
				return
			}
			t.Fatalf("%v %s %v = %v, want %v", x, op, y, got, want)
		}
		check("+", x.Add(y), new(big.Int).Add(a, b))
		check("-", x.Sub(y), new(big.Int).Sub(a, b))
		check("*", x.Mul(y), new(big.Int).Mul(a, b))
		check("gcd", GCD(x, y), new(big.Int).GCD(nil, nil, a, b))
		if x.Less(y) != (a.Cmp(b) < 0) || x.Less(InvalidInt) || InvalidInt.AtMost(x) {
			t.Fatalf("%v < %v is wrong", x, y)
		}
		if b.Sign() != 0 {
			if b.Sign() < 0 {
				a.Neg(a)
			}
			check("/", x.Floor(y), new(big.Int).Div(a, b.Abs(b)))
		}
	}
}
