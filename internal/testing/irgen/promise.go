package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/interp/refine"
)

// CheckPromises runs the passes on the first count cases of [PromiseCase], which must behave as before.
func CheckPromises(t *testing.T, count uint64, options string, passes ...*pass.Pass) {
	t.Helper()
	compared := uint64(0)
	for seed := range count {
		c := PromiseCase(seed)
		c.Options = options
		compared += uint64(passtest.Check(t, c, passes...).Compared)
	}
	if compared < count/8 {
		t.Errorf("only %d calls of %d functions were compared", compared, count)
	}
}

const promisePrologue = `@cells = global [64 x i8] c"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/"
@apart = global [4 x i8] c"\01\02\03\04"
@state = global i8 0
@flag = global [1 x i8] zeroinitializer

declare void @observe(i8) nosync memory(inaccessiblemem: readwrite)
declare void @wait(ptr) nounwind memory(argmem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.lifetime.start.p0(ptr nocapture)
declare void @llvm.lifetime.end.p0(ptr nocapture)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @bump(ptr noalias %p, ptr %q) nounwind willreturn nosync memory(argmem: readwrite) {
  %x = load i8, ptr %q
  %y = add i8 %x, 1
  store i8 %y, ptr %p
  ret void
}

define i8 @f(i8 %a, i8 %b, i1 %c, ptr %p, ptr %q) {
entry:
  %wide = icmp ugt i8 %b, 7
`

// PromiseCase returns a module whose promises are true, but only just: alias scopes and parallel
// loops that hold for one iteration or one loop, slots with lifetimes, memory that is freed,
// and calls that synchronise. A pass that stretches one makes the interpreter stop.
func PromiseCase(seed uint64) passtest.Case {
	g := &promiseGenerator{loopGenerator: loopGenerator{Rand: rand.New(rand.NewPCG(seed, 1))}}
	shapes := []func(){g.scopedLoop, g.parallelNest, g.parallelRows, g.rareStore, g.freedLoad, g.waitingMachine}
	for range 1 + g.IntN(2) {
		shapes[g.IntN(len(shapes))]()
	}
	g.emit("ret i8 0\n}")
	c := passtest.Case{IR: promisePrologue + g.slots.String() + g.text.String() + g.nodes.String(), MaxSteps: 5000}
	for i := range 4 {
		c.Calls = append(c.Calls, fmt.Sprintf("@f(i8 %s, i8 %s, i1 %s, ptr @cells, ptr getelementptr (i8, ptr @cells, i64 1)) with seed %d",
			g.pick("1", "2", "3", "5"), g.pick("0", "1", "1", "9"), g.pick("true", "false"), refine.FirstSeedWithEffects+4*seed+uint64(i)))
	}
	return c
}

type promiseGenerator struct {
	loopGenerator
	slots, nodes strings.Builder
	numbered     int
}

// node adds metadata, in which SELF stands for itself, and returns its name.
func (g *promiseGenerator) node(text string) string {
	name := fmt.Sprint("!", g.numbered)
	g.numbered++
	fmt.Fprintf(&g.nodes, "%s = %s\n", name, strings.ReplaceAll(text, "SELF", name))
	return name
}

func (g *promiseGenerator) parallelLoop() (id, group string) {
	group = g.node("distinct !{}")
	return g.node("distinct !{SELF, " + g.node(`!{!"llvm.loop.parallel_accesses", `+group+"}") + "}"), group
}

// write emits code in which each name that starts with a dot is new, and pairs of words replace each other.
func (g *promiseGenerator) write(code string, words ...string) {
	prefix := g.label()
	g.enter(prefix + ".start")
	code = strings.NewReplacer(words...).Replace(code)
	g.text.WriteString(strings.NewReplacer("%.", "%"+prefix+".", "\n.", "\n"+prefix+".").Replace(code) + "\n")
}

func (g *promiseGenerator) maybe(text string) string { return g.pick("", text) }

// scopedLoop swaps two pointers as it goes, so that each iteration reads what another wrote.
func (g *promiseGenerator) scopedLoop() {
	scope := g.node("!{" + g.node("distinct !{SELF, "+g.node("distinct !{SELF}")+"}") + "}")
	declare := "call void @llvm.experimental.noalias.scope.decl(metadata " + scope + ")"
	early, late := declare, ""
	if g.IntN(3) > 0 {
		early, late = late, early
	}
	g.write(`
  br label %.loop
.loop:
  %.i = phi i8 [ 0, %.start ], [ %.next, %.latch ]
  EARLY
  %.last = icmp eq i8 %.i, %a
  br i1 %.last, label %.back, label %.forth
.back:
  call void @observe(i8 1)
  br label %.copy
.forth:
  call void @observe(i8 2)
  br label %.copy
.copy:
  %.state = phi i8 [ 1, %.back ], [ 0, %.forth ]
  %.from = phi ptr [ %q, %.back ], [ %p, %.forth ]
  %.to = phi ptr [ %p, %.back ], [ %q, %.forth ]
  LATE
  %.v = load i8, ptr %.from, !alias.scope SCOPE
  %.w = add i8 %.v, 1
  store i8 %.w, ptr %.to, !noalias SCOPE
  %.done = icmp eq i8 %.state, 1
  br i1 %.done, label %.out, label %.latch
.latch:
  %.next = add i8 %.i, 1
  MORE
  br label %.loop
.out:`, "EARLY", early, "LATE", late, "SCOPE", scope, "MORE", g.maybe("call void @bump(ptr @apart, ptr %p)"))
}

// parallelNest has a parallel inner loop, which may run only once, in an outer one that is not parallel.
func (g *promiseGenerator) parallelNest() {
	id, group := g.parallelLoop()
	g.write(`
  br i1 %wide, label %.out, label %.enter
.enter:
  call void @observe(i8 3)
  br label %.outer
.outer:
  %.t = phi i8 [ 0, %.enter ], [ %.later, %.again ]
  %.later = add nuw nsw i8 %.t, 1
  %.done = icmp eq i8 %.t, %a
  br i1 %.done, label %.out, label %.inner
.inner:
  %.i = phi i8 [ %.t, %.outer ], [ %.next, %.inner ]
  %.from = getelementptr i8, ptr %p, i8 %.i
  %.v = load i8, ptr %.from, !llvm.access.group GROUP
  %.w = add i8 %.v, 1
  %.to = getelementptr i8, ptr %q, i8 %.i
  store i8 %.w, ptr %.to, !llvm.access.group GROUP
  %.next = add i8 %.i, 8
  %.more = icmp TEST
  br i1 %.more, label %.inner, label %.again, !llvm.loop ID
.again:
  STEP
  br label %.outer
.out:`, "GROUP", group, "ID", id, "STEP", g.maybe("call void @observe(i8 4)"),
		"icmp TEST", g.pick("icmp ugt i8 %b, 7", "icmp ne i8 0, 0", "icmp ult i8 %.next, 20"))
}

// parallelRows is a parallel loop that is tested at the top, and whose header accesses memory.
func (g *promiseGenerator) parallelRows() {
	id, group := g.parallelLoop()
	g.write(`
  br label %.loop
.loop:
  %.i = phi i8 [ 0, %.start ], [ %.next, %.body ]
  %.at = getelementptr i8, ptr %p, i8 %.i
  %.v = load i8, ptr %.at, !llvm.access.group GROUP
  %.more = icmp ult i8 %.i, %a
  br i1 %.more, label %.body, label %.out
.body:
  %.w = add i8 %.v, %b
  store i8 %.w, ptr %.at, !llvm.access.group GROUP
  %.next = add i8 %.i, 1
  br label %.loop, !llvm.loop ID
.out:`, "GROUP", group, "ID", id)
}

// rareStore has a store that never runs, to a slot that may be dead, or hold more bits than it stores.
func (g *promiseGenerator) rareStore() {
	slot := "%" + g.label()
	fmt.Fprintf(&g.slots, "  %s = alloca i8\n", slot)
	start, end := "call void @llvm.lifetime.start.p0(ptr "+slot+")\n  ", "\n  call void @llvm.lifetime.end.p0(ptr "+slot+")"
	fill, show := "store i8 42, ptr "+slot, fmt.Sprintf("%[1]s.v = load i8, ptr %[1]s\n  call void @observe(i8 %[1]s.v)", slot)
	use := [][2]string{{fill, show}, {start + fill, show + end}, {"", start + fill + "\n  " + show + end}, {start + fill + end, ""}}[g.IntN(4)]
	t := g.pick("i8", "i8", "i1", "i4")
	g.write(`
  BEFORE
  br label %.loop
.loop:
  %.i = phi i8 [ 0, %.start ], [ %.next, %.latch ]
  %.never = icmp eq i8 %.i, 100
  %.old = load TYPE, ptr SLOT HINT
  br i1 %.never, label %.write, label %.latch
.write:
  store TYPE 1, ptr SLOT
  br label %.latch
.latch:
  %.next = add i8 %.i, 1
  %.more = icmp ult i8 %.next, %a
  br i1 %.more, label %.loop, label %.out
.out:
  AFTER`, "BEFORE", use[0], "AFTER", use[1], "TYPE", t, "SLOT", slot, "HINT", g.maybe(", !range !{"+t+" 0, "+t+" 1}"))
}

// freedLoad reads a block only as long as it has not been freed.
func (g *promiseGenerator) freedLoad() {
	g.write(`
  %.block = call dereferenceable(4) ptr @malloc(i64 4)
  store i8 %b, ptr %.block
  br i1 %c, label %.enter, label %.drop
.drop:
  call void @free(ptr %.block)
  br label %.enter
.enter:
  br label %.loop
.loop:
  %.i = phi i8 [ 0, %.enter ], [ %.next, %.latch ]
  br i1 %c, label %.read, label %.latch
.read:
  %.v = load i8, ptr %.block
  br label %.latch
.latch:
  %.x = phi i8 [ %.v, %.read ], [ %.i, %.loop ]
  call void @observe(i8 %.x)
  %.next = add i8 %.i, 1
  %.more = icmp ult i8 %.next, %a
  br i1 %.more, label %.loop, label %.out
.out:`)
}

// waitingMachine keeps its state where another thread may change it during a call.
func (g *promiseGenerator) waitingMachine() {
	g.write(`
  store i8 0, ptr @state
  br label %.loop
.loop:
  %.s = load i8, ptr @state
  switch i8 %.s, label %.out [ i8 0, label %.first i8 1, label %.second ]
.first:
  store i8 1, ptr @state
  call void CALL
  br label %.loop
.second:
  call void @observe(i8 5)
  store i8 2, ptr @state
  br label %.loop
.out:`, "CALL", g.pick("@wait(ptr @flag)", "@wait(ptr @flag) nosync", "@bump(ptr @apart, ptr %p)"))
}
