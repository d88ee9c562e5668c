package mem2reg

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
)

var programs = flag.Uint64("programs", 500, "random programs to try")

func TestFiles(t *testing.T) { passtest.Run(t, Pass, "testdata") }

// randomGraph makes a function whose blocks jump anywhere, so that some cycles are
// irreducible and some blocks unreachable. A slot counts down the jumps that are left.
func randomGraph(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	slots, blocks := 1+random.IntN(4), 1+random.IntN(10)
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("declare void @see(i32)\ndeclare i2 @choose()\ndefine void @f(i32 %%x) {\n  %%fuel = alloca i32\n  store i32 24, ptr %%fuel")
	for i := range slots {
		if line("  %%s%d = alloca i32", i); random.IntN(2) > 0 {
			line("  store i32 %%x, ptr %%s%d", i)
		}
	}
	line("  br label %%b0")
	for b := range blocks {
		line("b%d:", b)
		for i := range random.IntN(4) {
			line("  %%v%d.%d = load i32, ptr %%s%d", b, i, random.IntN(slots))
			switch random.IntN(3) {
			case 0:
				line("  call void @see(i32 %%v%d.%d)", b, i)
			case 1:
				line("  store i32 %%v%d.%d, ptr %%s%d", b, i, random.IntN(slots))
			default:
				line("  store i32 %d, ptr %%s%d", 10*b+i, random.IntN(slots))
			}
		}
		line("  %%old%[1]d = load i32, ptr %%fuel\n  %%new%[1]d = sub i32 %%old%[1]d, 1\n  store i32 %%new%[1]d, ptr %%fuel", b)
		line("  %%done%[1]d = icmp eq i32 %%new%[1]d, 0\n  br i1 %%done%[1]d, label %%exit, label %%jump%[1]d", b)
		line("jump%[1]d:\n  %%way%[1]d = call i2 @choose()\n  switch i2 %%way%[1]d, label %%b%d [", b, random.IntN(blocks))
		for way := range random.IntN(3) {
			line("    i2 %d, label %%b%d", way, random.IntN(blocks))
		}
		line("  ]")
	}
	line("exit:\n  %%last = load i32, ptr %%s0\n  call void @see(i32 %%last)\n  ret void\n}")
	return text.String()
}

func TestRandomGraphs(t *testing.T) {
	for seed := range *programs {
		out := passtest.Check(t, passtest.Case{IR: randomGraph(seed), Calls: []string{"@f(i32 -1)", "@f(i32 poison)"}}, Pass)
		if out.Compared != 2 || strings.Contains(out.IR, "alloca") {
			t.Fatalf("seed %d: %d calls were compared, and the result is\n%s", seed, out.Compared, out.IR)
		}
	}
}

// Such a nest has too many dominance frontiers to list.
func TestThousandsOfNestedLoops(t *testing.T) {
	const depth = 2000
	var text strings.Builder
	text.WriteString("define i32 @f(i32 %x) {\n%s = alloca i32\nstore i32 0, ptr %s\nbr label %head0\n")
	for i := range depth {
		fmt.Fprintf(&text, "head%d:\nbr label %%head%d\n", i, i+1)
		fmt.Fprintf(&text, "latch%[2]d:\n%%v%[1]d = load i32, ptr %%s\n%%c%[1]d = icmp eq i32 %%v%[1]d, %%x\n", i, i+1)
		fmt.Fprintf(&text, "br i1 %%c%[1]d, label %%head%[1]d, label %%latch%[1]d\n", i)
	}
	fmt.Fprintf(&text, "head%[1]d:\n%%old = load i32, ptr %%s\n%%new = add i32 %%old, 1\nstore i32 %%new, ptr %%s\nbr label %%latch%[1]d\n", depth)
	text.WriteString("latch0:\n%r = load i32, ptr %s\nret i32 %r\n}")
	out := passtest.Check(t, passtest.Case{IR: text.String(), Calls: []string{"@f(i32 0)", "@f(i32 1)"}}, Pass)
	if phis := strings.Count(out.IR, " phi "); out.Compared != 2 || phis != depth {
		t.Errorf("%d calls were compared, and there are %d phis, want %d", out.Compared, phis, depth)
	}
}

// liveToTheEnd has as many slots as branches, and reads them all last.
func liveToTheEnd(n int) string {
	var entry, body, exit strings.Builder
	for i := range n {
		fmt.Fprintf(&entry, "%%s%[1]d = alloca i32\nstore i32 0, ptr %%s%[1]d\n", i)
		fmt.Fprintf(&body, "br i1 %%c, label %%t%[1]d, label %%j%[1]d\nt%[1]d:\nstore i32 1, ptr %%s%[1]d\nbr label %%j%[1]d\nj%[1]d:\n", i)
		fmt.Fprintf(&exit, "%%v%[1]d = load i32, ptr %%s%[1]d\ncall void @see(i32 %%v%[1]d)\n", i)
	}
	return entry.String() + body.String() + exit.String()
}

// localToArms is a chain of else-ifs, in which each arm has a slot of its own.
func localToArms(n int) string {
	var entry, arms, ends strings.Builder
	for i := range n {
		fmt.Fprintf(&entry, "%%s%d = alloca i32\n", i)
		fmt.Fprintf(&arms, "br i1 %%c, label %%t%[1]d, label %%e%[1]d\nt%[1]d:\nstore i32 0, ptr %%s%[1]d\nbr label %%u%[1]d\n", i)
		fmt.Fprintf(&arms, "u%[1]d:\nstore i32 1, ptr %%s%[1]d\n%%v%[1]d = load i32, ptr %%s%[1]d\n", i)
		fmt.Fprintf(&arms, "call void @see(i32 %%v%[1]d)\nbr label %%j%[1]d\ne%[1]d:\n", i)
		fmt.Fprintf(&ends, "br label %%j%[1]d\nj%[1]d:\n", n-1-i)
	}
	return entry.String() + arms.String() + ends.String()
}

// The time per slot should not grow with their number.
func BenchmarkManySlots(b *testing.B) {
	step, err := Pass.Configure(nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, shape := range []struct {
		name string
		body func(n int) string
	}{{"live to the end", liveToTheEnd}, {"local to arms", localToArms}} {
		for _, n := range []int{1000, 16000} {
			text := fmt.Appendf(nil, "declare void @see(i32)\ndefine void @f(i1 %%c) {\n%sret void\n}", shape.body(n))
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					m, err := ir.Parse("slots.ll", text)
					if err == nil {
						_, err = step.RunModule(m, pass.Request{})
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/slot")
			})
		}
	}
}
