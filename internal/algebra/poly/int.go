package poly

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// An Int is a 128-bit integer that cannot overflow unnoticed: a result that
// does not fit is invalid, and so is every result computed from an invalid one.
// The zero value is 0, and Ints may be compared with ==.
type Int struct {
	hi int64
	lo uint64
}

// InvalidInt is the result of an overflow or of a division by zero.
var InvalidInt = Int{hi: math.MinInt64}

// maxHi bounds the upper half, so that the sum of two valid Ints cannot wrap.
const maxHi = 1 << 61

func checked(hi int64, lo uint64) Int {
	if hi >= maxHi || hi < -maxHi || hi == -maxHi && lo == 0 {
		return InvalidInt
	}
	return Int{hi, lo}
}

// IntOf returns n as an Int.
func IntOf(n int64) Int { return Int{n >> 63, uint64(n)} }

// Unsigned returns n as an Int.
func Unsigned(n uint64) Int { return Int{0, n} }

// Pow2 returns 2 to the power n.
func Pow2(n int) Int {
	switch {
	case n < 0 || n > 124:
		return InvalidInt
	case n < 64:
		return Int{0, 1 << n}
	}
	return Int{1 << (n - 64), 0}
}

// Valid reports whether x is a number.
func (x Int) Valid() bool { return x.hi != math.MinInt64 }

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x == Int{} }

// Int64 returns x, and whether it fits.
func (x Int) Int64() (int64, bool) { return int64(x.lo), x.hi == int64(x.lo)>>63 }

// Sign returns -1, 0 or 1. x must be valid.
func (x Int) Sign() int {
	switch {
	case x.hi < 0:
		return -1
	case x.IsZero():
		return 0
	}
	return 1
}

// Less reports whether x < y. It is false if either is invalid.
func (x Int) Less(y Int) bool {
	return x.Valid() && (x.hi < y.hi || x.hi == y.hi && x.lo < y.lo)
}

// AtMost reports whether x <= y. It is false if either is invalid.
func (x Int) AtMost(y Int) bool {
	return x.Valid() && (x.hi < y.hi || x.hi == y.hi && x.lo <= y.lo)
}

// Compare returns the sign of x - y. Both must be valid.
func (x Int) Compare(y Int) int { return cmp.Or(cmp.Compare(x.hi, y.hi), cmp.Compare(x.lo, y.lo)) }

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if !x.Valid() || !y.Valid() {
		return InvalidInt
	}
	lo, carry := bits.Add64(x.lo, y.lo, 0)
	return checked(x.hi+y.hi+int64(carry), lo)
}

// Plus returns x + n.
func (x Int) Plus(n int64) Int { return x.Add(IntOf(n)) }

// Sub returns x - y.
func (x Int) Sub(y Int) Int { return x.Add(y.Neg()) }

// Neg returns -x.
func (x Int) Neg() Int {
	lo, borrow := bits.Sub64(0, x.lo, 0)
	return Int{-x.hi - int64(borrow), lo} // InvalidInt is its own negation
}

// Abs returns the magnitude of x.
func (x Int) Abs() Int {
	if x.hi < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	switch {
	case y == IntOf(1):
		return x
	case y == IntOf(-1):
		return x.Neg()
	case x == IntOf(1):
		return y
	case !x.Valid() || !y.Valid():
		return InvalidInt
	}
	a, b := x.Abs(), y.Abs()
	if a.hi != 0 {
		a, b = b, a
	}
	hi, lo := bits.Mul64(a.lo, b.lo)
	over, mid := bits.Mul64(a.lo, uint64(b.hi))
	if a.hi != 0 || over != 0 || hi >= maxHi || mid >= maxHi {
		return InvalidInt
	}
	product := checked(int64(hi+mid), lo)
	if x.hi^y.hi < 0 {
		return product.Neg()
	}
	return product
}

// DivMod returns x / y rounded down, and the remainder, which has y's sign.
func (x Int) DivMod(y Int) (q, r Int) {
	if !x.Valid() || !y.Valid() || y.IsZero() {
		return InvalidInt, InvalidInt
	}
	q, r = divide(x.Abs(), y.Abs())
	if x.hi < 0 {
		r = r.Neg()
	}
	if x.hi^y.hi >= 0 {
		return q, r
	}
	if r.IsZero() {
		return q.Neg(), r
	}
	return q.Neg().Plus(-1), r.Add(y)
}

// divide divides magnitudes.
func divide(x, y Int) (q, r Int) {
	switch {
	case x.hi == 0 && y.hi == 0:
		return Int{0, x.lo / y.lo}, Int{0, x.lo % y.lo}
	case y.hi == 0:
		lo, rem := bits.Div64(uint64(x.hi)%y.lo, x.lo, y.lo)
		return Int{int64(uint64(x.hi) / y.lo), lo}, Int{0, rem}
	}
	for shift := bits.Len64(uint64(x.hi)) - bits.Len64(uint64(y.hi)); shift >= 0; shift-- {
		if part := y.Mul(Pow2(shift)); part.AtMost(x) {
			x = x.Sub(part)
			q.lo |= 1 << shift
		}
	}
	return q, x
}

// Floor returns x / y rounded down.
func (x Int) Floor(y Int) Int {
	q, _ := x.DivMod(y)
	return q
}

// Ceil returns x / y rounded up.
func (x Int) Ceil(y Int) Int { return x.Neg().Floor(y).Neg() }

// Round returns x / y rounded to the nearest integer.
func (x Int) Round(y Int) Int {
	q, r := x.DivMod(y)
	if y.Abs().AtMost(r.Add(r).Abs()) {
		return q.Plus(1)
	}
	return q
}

// Divides reports whether y is a multiple of x. It is false if x is 0 or either is invalid.
func (x Int) Divides(y Int) bool {
	_, r := y.DivMod(x)
	return r.IsZero()
}

// GCD returns the greatest common divisor of x and y, which is 0 only if both are.
func GCD(x, y Int) Int {
	if !x.Valid() || !y.Valid() {
		return InvalidInt
	}
	x, y = x.Abs(), y.Abs()
	for !y.IsZero() {
		_, r := divide(x, y)
		x, y = y, r
	}
	return x
}

// String returns x in decimal.
func (x Int) String() string {
	if !x.Valid() {
		return "invalid"
	}
	return x.Big().String()
}

// Big returns x, or nil if it is invalid.
func (x Int) Big() *big.Int {
	switch n, fits := x.Int64(); {
	case !x.Valid():
		return nil
	case fits:
		return big.NewInt(n)
	case x.hi == 0:
		return new(big.Int).SetUint64(x.lo)
	}
	n := big.NewInt(x.hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(x.lo))
}
