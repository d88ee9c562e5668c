package specialize_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
	"github.com/llpass/llpass/plugins/specialize"
)

var seeds = flag.Int("seeds", 100, "how many decoders to generate")

func TestFiles(t *testing.T) { passtest.Run(t, specialize.Pass, "testdata") }

func TestGeneratedDecoders(t *testing.T) {
	options := []string{"", "copy-threshold=1000 max-growth=400 rounds=6", "max-growth=5"}
	changed := 0
	var before, after int64
	for seed := range *seeds {
		c := passtest.Case{IR: generate(uint64(seed)), Calls: []string{"@f(i8 0)", "@f(i8 -128)"}, Options: options[seed%len(options)]}
		passes := []*pass.Pass{mem2reg.Pass, specialize.Pass}
		if seed%2 == 0 { // selects, and tests that were merged
			passes = []*pass.Pass{mem2reg.Pass, simplifycfg.Pass, specialize.Pass}
		}
		outcome := passtest.Check(t, c, passes...)
		if outcome.Changed && outcome.Compared > 0 {
			changed++
			before += outcome.Before
			after += outcome.After
		}
	}
	if changed < *seeds/2 || after >= before {
		t.Errorf("%d of %d decoders changed, from %d instructions to %d", changed, *seeds, before, after)
	}
}

// A generator writes a loop over all 256 bytes, whose body tests and reassigns two variables.
type generator struct{ *irgen.Text }

func generate(seed uint64) string {
	g := &generator{irgen.NewText(seed)}
	for range 3 + g.IntN(3) {
		g.branch(0)
	}
	return `@sum = global i32 0
define i32 @note(i32 %k) {
  %old = load i32, ptr @sum
  %wide = mul i32 %old, 31
  %new = add i32 %wide, %k
  store i32 %new, ptr @sum
  ret i32 %new
}
define void @f(i8 %a) {
entry:
  %v0 = alloca i8
  %v1 = alloca i8
  store i8 %a, ptr %v1
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%i.next, %latch]
  store i8 %i, ptr %v0
` + g.String() + `  br label %latch
latch:
  %i.next = add i8 %i, 1
  %more = icmp ne i8 %i.next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}`
}

func (g *generator) constant() string {
	return g.Pick("0", "1", "2", "31", "32", "64", "127", "-128", "-64", "-1")
}

func (g *generator) operand() string {
	x := g.Value("load i8, ptr %%v%d", g.IntN(4)/3)
	switch g.IntN(12) {
	case 0, 1:
		return g.Value("%s i8 %s, %s", g.Pick("add", "and", "and", "or", "xor"), x, g.constant())
	case 2:
		return g.Value("%s i8 %s, %d", g.Pick("lshr", "ashr", "shl"), x, g.IntN(8))
	case 3:
		return g.Value("freeze i8 %s", g.Value("add nsw i8 %s, 0", x))
	}
	return x
}

func (g *generator) condition() string {
	pred := g.Pick("eq", "ne", "ult", "ugt", "ule", "slt", "sgt", "sge")
	switch g.IntN(10) {
	case 0:
		return g.Value("%s i1 %s, %s", g.Pick("and", "or", "xor"), g.condition(), g.condition())
	case 1:
		return g.Value("select i1 %s, i1 %s, i1 %s", g.condition(), g.Pick("true", g.condition()), g.Pick("false", g.condition()))
	case 2:
		return g.Value("icmp %s i32 %s, %s", pred, g.Value("%s i8 %s to i32", g.Pick("zext", "sext"), g.operand()), g.constant())
	case 3:
		return g.Value("icmp %s i8 %s, %s", pred, g.operand(), g.operand())
	case 4:
		return g.Value("trunc i8 %s to i1", g.operand())
	}
	return g.Value("icmp %s i8 %s, %s", pred, g.operand(), g.constant())
}

func (g *generator) branch(depth int) {
	arms := []string{g.Label(), g.Label()}
	join := g.Label()
	if g.IntN(4) == 0 {
		g.Emit("switch i8 %s, label %%%s [i8 0, label %%%s i8 1, label %%%s i8 -1, label %%%[4]s]", g.operand(), arms[0], arms[1], join)
	} else {
		g.Emit("br i1 %s, label %%%s, label %%%s", g.condition(), arms[0], arms[1])
	}
	for _, arm := range arms {
		g.Emit("%s:", arm)
		g.statement(depth)
		g.Emit("br label %%%s", g.Pick(join, join, join, join, join, "latch"))
	}
	g.Emit("%s:", join)
}

func (g *generator) statement(depth int) {
	switch kind := g.IntN(8); {
	case kind < 2 && depth < 2:
		g.branch(depth + 1)
	case kind < 3:
		g.Emit("store i8 %s, ptr %%v%d", g.Pick(g.operand(), g.constant()), g.IntN(2))
	case kind < 4:
		g.Emit("store i8 %s, ptr %%v%d", g.Value("select i1 %s, i8 %s, i8 %s", g.condition(), g.operand(), g.constant()), g.IntN(2))
	default:
		g.Value("call i32 @note(i32 %s)", g.Value("add i32 %s, %d", g.Value("zext i8 %s to i32", g.operand()), g.Len()))
	}
}
