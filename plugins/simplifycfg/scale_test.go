package simplifycfg_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/plugins/simplifycfg"
)

// A shape is a function that repeats some blocks. In them # stands for the count so far, and + for the next.
type shape struct {
	name, unit, last string
	reversed         bool // in the layout
	blocksLeft       func(n int) int
}

const diamondUnit = `b#:
  %v# = load volatile i32, ptr %p
  %c# = icmp slt i32 %v#, #
  br i1 %c#, label %t#, label %j#
t#:
  %a# = add i32 %v#, %x
  br label %j#
j#:
  %r# = phi i32 [%v#, %b#], [%a#, %t#]
  store volatile i32 %r#, ptr %p
  br label %b+
`

var shapes = []shape{
	{name: "diamonds", unit: diamondUnit, blocksLeft: func(int) int { return 1 }},
	{name: "reversed diamonds", unit: diamondUnit, reversed: true, blocksLeft: func(int) int { return 1 }},
	{name: "else-if on one value", blocksLeft: func(n int) int { return n + n/1000 + 2 }, unit: `b#:
  %c# = icmp eq i32 %x, #
  br i1 %c#, label %t#, label %b+
t#:
  call void asm sideeffect "", "i"(i32 #)
  br label %exit
`},
	{name: "nested ends", last: "br label %e#\ne0:\n  br label %exit", blocksLeft: func(n int) int { return 2*n + 1 }, unit: `b#:
  %c# = load volatile i1, ptr %p
  br i1 %c#, label %t#, label %b+
t#:
  call void asm sideeffect "", "i"(i32 #)
  br label %e+
e+:
  br label %e#
`},
	{name: "long condition", last: "store volatile i32 0, ptr %p\n  br label %exit", blocksLeft: func(int) int { return 3 }, unit: `b#:
  %c# = icmp ne ptr %p, getelementptr (i8, ptr @f, i32 #)
  br i1 %c#, label %b+, label %exit
`},
	{name: "returns", blocksLeft: func(n int) int { return n + 1 }, unit: `b#:
  %c# = load volatile i1, ptr %p
  br i1 %c#, label %t#, label %b+
t#:
  ret void
`},
	{name: "repeated checks", blocksLeft: func(int) int { return 3 }, unit: `b#:
  store volatile i32 #, ptr %p
  %c# = icmp sgt i32 %x, -#
  br i1 %c#, label %b+, label %t#
t#:
  call void @llvm.trap()
  unreachable
`},
}

func (s shape) text(n int) string {
	number := func(text string, i int) string {
		return strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i)), "+", fmt.Sprint(i+1))
	}
	units := make([]string, n)
	for i := range units {
		units[i] = number(s.unit, i)
	}
	if s.reversed {
		slices.Reverse(units)
	}
	if s.last == "" {
		s.last = "br label %exit"
	}
	return "declare void @llvm.trap()\ndefine void @f(ptr %p, i32 %x) {\n  br label %b0\n" + strings.Join(units, "") +
		number("b#:\n  "+s.last, n) + "\nexit:\n  ret void\n}\n"
}

// Rewrites that wait for a block to stop growing still happen.
func TestLargeFunctionsShrink(t *testing.T) {
	const n = 1500
	for _, s := range shapes {
		m := parse(t, s.text(n))
		counts := apply(t, m, simplifycfg.Pass, allOptions)
		textOf(t, m)
		if got := m.Func("f").NumBlocks(); got > s.blocksLeft(n) || counts["gave-up"] > 0 {
			t.Errorf("%s: %d blocks are left, want %d; the rewrites were %v", s.name, got, s.blocksLeft(n), counts)
		}
	}
}

// The time for each unit should not depend on how many there are.
func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{3000, 30000} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				text := s.text(n)
				for b.Loop() {
					b.StopTimer()
					m := parse(b, text)
					b.StartTimer()
					apply(b, m, simplifycfg.Pass, allOptions)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/unit")
			})
		}
	}
}
