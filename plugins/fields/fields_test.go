package fields_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/fields"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Int("seeds", 200, "how many writers to generate")

func TestFiles(t *testing.T) { passtest.Run(t, fields.Pass, "testdata") }

// The output starts at every distance from the fields, so that its first and last bytes hit and just miss them.
func TestGeneratedWriters(t *testing.T) {
	var calls []string
	for distance := -30; distance <= 34; distance++ {
		calls = append(calls, fmt.Sprintf("@main(i64 %d, i32 %d)", distance, 1+(distance+30)%2*3), fmt.Sprintf("@main(i64 %d, i32 3)", distance))
	}
	versioned := 0
	for seed := range *seeds {
		c := passtest.Case{IR: generate(uint64(seed)), Calls: calls, Options: "min-saving=0", MaxSteps: 2000}
		outcome := passtest.Check(t, c, mem2reg.Pass, fields.Pass)
		if strings.Contains(outcome.IR, ".aliased") && outcome.Compared > len(calls)/3 {
			versioned++
		}
	}
	if versioned < *seeds/3 {
		t.Errorf("only %d of %d writers were given a test", versioned, *seeds)
	}
}

// A generator writes a loop over the struct { i8 key; i8 at; i16 sum; i32 pos; i64 far; ptr out }.
type generator struct{ *irgen.Text }

func generate(seed uint64) string {
	g := generator{irgen.NewText(seed)}
	g.Emit(`@memory = global [1024 x i8] zeroinitializer, align 8
define void @main(i64 %%distance, i32 %%n) {
  %%s = getelementptr i8, ptr @memory, i64 512
  %%out = getelementptr i8, ptr %%s, i64 %%distance
  store i8 3, ptr %%s
  store i8 %s, ptr getelementptr (i8, ptr @memory, i64 513)
  store ptr %%out, ptr getelementptr (i8, ptr @memory, i64 528)
  call void @f(ptr %%s, ptr %%out, i32 %%n)
  ret void
}
define void @f(ptr %%s, ptr %%in, i32 %%n) {
entry:
  %%trips = alloca i32
  store i32 0, ptr %%trips
  %%at = getelementptr inbounds i8, ptr %%s, i64 1
  %%sum = getelementptr inbounds i8, ptr %%s, i64 2
  %%pos = getelementptr inbounds i8, ptr %%s, i64 4
  %%far = getelementptr inbounds i8, ptr %%s, i64 8
  %%out = getelementptr inbounds i8, ptr %%s, i64 16
  br label %%loop
loop:
  %%i = load i32, ptr %%trips`, g.Pick("0", "0", "126", "-2"))
	style := g.IntN(6)
	g.write(style)
	for range g.IntN(3) {
		g.statement(style)
	}
	next := g.Value("add i32 %%i, 1")
	g.Emit("store i32 %s, ptr %%trips", next)
	progress := g.Pick(next, next, g.Value("mul i32 %s, %[1]s", next))
	g.Emit("br i1 %s, label %%loop, label %%done\ndone:\nret void\n}", g.Value("icmp ult i32 %s, %%n", progress))
	return g.String()
}

func (g generator) statement(style int) {
	switch g.IntN(5) {
	case 0:
		g.If(g.Value("trunc i32 %%i to i1"), func() { g.write(style) })
	case 1:
		g.LeaveIf(g.Value("icmp eq i8 %s, 0", g.Value("load i8, ptr %%s")), "done")
	case 2:
		from := g.Value("getelementptr i8, ptr %%in, i64 %s", g.Value("zext i32 %%i to i64"))
		old := g.Value("load i16, ptr %%sum")
		mixed := g.Value("xor i16 %s, %s", g.Value("shl i16 %s, 1", old), g.Value("zext i8 %s to i16", g.Value("load i8, ptr %s", from)))
		g.Emit("store i16 %s, ptr %%sum", mixed)
	default:
		g.write(style)
	}
}

// write stores through out, in one of the ways that programs move along a buffer.
func (g generator) write(style int) {
	out := g.Value("load ptr, ptr %%out")
	step := g.Pick("1", "1", "2", "3")
	counter := func(t, field string) string {
		old := g.Value("load %s, ptr %s", t, field)
		g.Emit("store %s %s, ptr %s", t, g.Value("add %s %s %s, %s", g.Pick("", "", "nsw", "nuw"), t, old, g.Pick(step, step, step, step, "-1")), field)
		return old
	}
	index := g.Pick("0", "1")
	switch style {
	case 0, 1:
		g.Emit("store ptr %s, ptr %%out", g.Value("getelementptr %s i8, ptr %s, i64 %s", g.Pick("", "inbounds", "inbounds"), out, step))
	case 2:
		index = g.Value("%s i32 %s to i64", g.Pick("zext", "sext"), counter("i32", "%pos"))
	case 3:
		index = g.Value("%s i8 %s to i64", g.Pick("zext", "sext"), counter("i8", "%at"))
	case 4:
		index = counter("i64", "%far")
	default:
		index = g.Value("and i64 %s, 7", g.Value("zext i32 %%i to i64"))
	}
	to := g.Value("getelementptr %s %s, ptr %s, i64 %s", g.Pick("", "inbounds", "inbounds nuw"), g.Pick("i8", "i8", "i16"), out, index)
	key := g.Value("load i8, ptr %%s")
	value := g.Value("lshr i8 %s, 1", g.Value("mul i8 %s, %[1]s", key))
	if g.IntN(4) == 0 {
		g.Emit("store i16 %s, ptr %s, align 1", g.Value("zext i8 %s to i16", value), to)
	} else {
		g.Emit("store i8 %s, ptr %s", value, to)
	}
}
