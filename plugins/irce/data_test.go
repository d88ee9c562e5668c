package irce_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/irce"
)

// Loops whose indices hold data, whose cursors move by what they read, or that check neighbours.
func TestGeneratedWithData(t *testing.T) {
	for _, shape := range []struct {
		name  string
		write func(*generator)
	}{{"bounded", (*generator).boundedLoop}, {"cursor", (*generator).cursorLoop}, {"row", (*generator).rowOfChecks}} {
		faster := uint64(0)
		for seed := *firstSeed; seed < *firstSeed+*seeds/2; seed++ {
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 7)), bits: 16, sum: "%sum", block: "entry"}
			shape.write(g)
			c := passtest.Case{IR: dataPrologue + g.body.String() + g.tail.String() + "}\n", MaxSteps: 5000, Options: "skip-profitability-checks"}
			for range 12 {
				near := func(choices ...int) int { return int(int16(choices[g.IntN(len(choices))] + g.IntN(5) - 2)) }
				c.Calls = append(c.Calls, fmt.Sprintf("@f(i16 %d, i16 %d, i16 %d)", near(2, 9, 20), near(2, 9, 17, 20, 64, 256, 400, -2), near(0, 0, 2, 16, -8, 32767)))
			}
			outcome := passtest.Check(t, c, irce.Pass)
			if outcome.After < outcome.Before {
				faster++
			}
		}
		if faster < *seeds/100 {
			t.Errorf("only %d functions of the shape %q got faster", faster, shape.name)
		}
	}
}

const dataPrologue = `target datalayout = "e-i64:64-n8:16:32:64"
@text = global [48 x i8] c"\00\01\FF\07\80\0F\10\3Fabcdefgh\01\03\05\07\02\04\06\08ijklmnopqrstuvwxyz012345"
@table = constant [4 x i16] [i16 3, i16 17, i16 0, i16 9], align 2
@trace = global i32 0
declare void @fail(i32, i32, i32) cold
declare void @llvm.assume(i1)

define i32 @f(i16 %n, i16 %len, i16 %off) {
entry:
`

// header starts a loop that reads a byte at its cursor, %at.
func (g *generator) header() {
	g.emit("br label %%loop")
	g.label("loop")
	g.emit("%%at = phi i16 [ 0, %%entry ], [ %%at.next, %%latch ]")
	g.emit("%%i = phi i16 [ 0, %%entry ], [ %%next, %%latch ]")
	g.emit("%%sum = phi i32 [ 0, %%entry ], [ %%sum.next, %%latch ]")
	g.emit("%%next = add i16 %%i, 1")
	g.emit("%%byte = load i8, ptr %s", g.value("getelementptr i8, ptr @text, i16 %%at"))
	g.emit("%%wide = zext i8 %%byte to i16")
	g.emit("%%sum.next = add i32 %s, %s", g.value("mul i32 %%sum, 31"), g.value("zext i8 %%byte to i32"))
}

func (g *generator) checkIndex(index string) {
	g.stayIf(g.value("icmp %s i16 %s, %s", g.pick("ult", "ult", "ult", "ne", "ule", "slt"), index, g.pick("%len", "%len", "40")), g.failure("0"))
}

func (g *generator) boundedLoop() {
	g.header()
	for range 1 + g.IntN(3) {
		var datum string
		switch g.IntN(6) {
		case 0:
			datum = "%wide"
		case 1:
			datum = g.value("sext i8 %s to i16", g.pick("%byte", g.value("and i8 %%byte, 7")))
		case 2:
			datum = g.value("load i16, ptr %s", g.value("getelementptr i16, ptr @table, i16 %s", g.value("and i16 %%wide, 3")))
		case 3:
			datum = g.value("urem i16 %s, 7", g.pick("%wide", "%i"))
		default:
			datum = g.value("and i16 %s, %s", g.pick("%wide", "%wide", "%i"), g.pick("15", "7", "12"))
		}
		if g.chance(4) {
			datum = g.value("%s i16 %s, 2", g.pick("shl", "mul"), datum)
		}
		other := g.pick("%off", "%off", "%i", "1")
		if g.chance(5) {
			g.checkIndex(g.value("sub i16 %s, %s", other, datum))
		} else {
			g.checkIndex(g.value("%s i16 %s, %s", g.pick("add", "add", "add nuw", "or"), datum, other))
		}
	}
	g.emit("br label %%latch")
	g.label("latch")
	g.emit("%%at.next = add i16 %%at, 1")
	g.branch(g.pick(g.value("icmp ult i16 %%next, %%n"), g.value("icmp ne i8 %%byte, 104")), "loop", "done")
	g.emit("done:\n  ret i32 %%sum.next")
}

// cursorLoop moves by 0, 1 or 2, and may or may not be sure to meet its end.
func (g *generator) cursorLoop() {
	g.header()
	pred, atTop := g.pick("ne", "ne", "ult", "ule"), g.chance(2)
	if atTop {
		g.stayIf(g.value("icmp %s i16 %%at, %%n", pred), "done")
	}
	g.checkIndex(g.value("add i16 %%i, %s", g.pick("0", "1", "%off")))
	g.checkIndex("%i")
	flags := g.pick("nuw ", "nuw ", "nuw ", "")
	g.emit("%%one = add %si16 %%at, %s", flags, g.pick("1", "1", "1", "1", "0"))
	far := g.value("icmp ugt i8 %%byte, 120")
	if g.chance(2) {
		far = g.value("and i1 %s, %s", far, g.value("icmp ne i16 %%one, %%n"))
	}
	from := g.block
	g.branch(far, "twice", "latch")
	g.label("twice")
	if g.chance(3) {
		g.emit("call void @llvm.assume(i1 %s)", g.value("icmp ne i16 %%one, %%n"))
	}
	g.emit("%%two = add %si16 %%at, 2\n  br label %%latch", flags)
	g.label("latch")
	g.emit("%%at.next = phi i16 [ %%one, %%%s ], [ %%two, %%twice ]", from)
	if atTop {
		g.emit("br label %%loop")
	} else {
		g.branch(g.value("icmp %s i16 %%at.next, %%n", pred), "loop", "done")
	}
	g.emit("done:\n  ret i32 %%sum.next")
}

// rowOfChecks has checks of neighbours with effects between them, and nothing that steps.
func (g *generator) rowOfChecks() {
	g.header()
	base, sum := g.pick("%off", "%n", "0", g.value("and i16 %%off, 255"), g.value("xor i16 %%off, %%i")), "%sum"
	for k := range 3 + g.IntN(3) {
		index := g.value("add i16 %s, %d", base, []int{k, k, k, k, 2 * k, 3 - k}[g.IntN(6)])
		limit := g.pick("%len", "%len", "%len", "%len", "%len", g.value("add i16 %%len, -1"), "%n")
		test := g.pick("ult", "ult", "ult", "ne", "ule", "slt") + " i16 " + index + ", " + limit
		if g.chance(4) {
			test = strings.NewReplacer("A", limit, "B", index).Replace(g.pick("ne i16 A, B", "ugt i16 A, B"))
		}
		cond, next := g.value("icmp %s", test), g.name()
		g.emit("br i1 %s, label %%%s, label %%%s", cond, next, g.failure(sum))
		g.label(next)
		sum = g.value("add i32 %s, %s", sum, g.value("zext i16 %s to i32", index))
		g.emit("store i32 %s, ptr @trace", sum)
	}
	g.emit("br label %%latch")
	g.label("latch")
	g.emit("%%at.next = add i16 %%at, 1")
	g.branch(g.value("icmp ne i8 %%byte, 7"), "loop", "done")
	g.emit("done:\n  ret i32 %s", sum)
}
