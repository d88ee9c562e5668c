package simplifycfg

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
)

var switchPrograms = flag.Uint64("switches", 1000, "random switches to try")

func TestSwitchFiles(t *testing.T) { passtest.Run(t, Pass, "testdata/switch") }

// A switchMaker writes a function that is one switch, of the shapes that the rewrites look for.
type switchMaker struct {
	*rand.Rand
	text    strings.Builder
	typ     *ir.Type
	values  []uint64 // of the cases
	columns []string // the types of the phis
	shapes  []int    // of the results in each column
}

func oneOf[T any](m *switchMaker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *switchMaker) line(format string, args ...any) { fmt.Fprintf(&m.text, format+"\n", args...) }

func (m *switchMaker) chooseCases() {
	next := oneOf(m, 0, 0, 1, 3, -uint64(m.IntN(4)), 1<<(m.typ.Bits()-1)-2, m.Uint64())
	stride, powers, holes := oneOf[uint64](m, 1, 1, 1, 1, 2, 3, 10, 16), m.IntN(10) == 0, m.IntN(3) == 0
	if powers {
		next = 1
	}
	for range oneOf(m, 2, 3, 4, 5, 6, 8, 12) {
		m.values = append(m.values, wrap(m.typ, next))
		switch {
		case powers:
			next *= 2
		case holes:
			next += stride * uint64(1+m.IntN(2))
		default:
			next += stride
		}
	}
	for range oneOf(m, 0, 0, 0, 0, 1, 2) {
		m.values = append(m.values, wrap(m.typ, m.Uint64()))
	}
	slices.Sort(m.values)
	m.values = slices.Compact(m.values)
}

// condition defines %x from %a.
func (m *switchMaker) condition() {
	t, last := m.typ, intOf(m.typ, m.values[len(m.values)-1]).Ref()
	switch m.IntN(16) {
	case 0, 1:
		m.line("  %%x = and %s %%a, %s", t, intOf(t, oneOf[uint64](m, 3, 7, 6, 15)).Ref())
	case 2:
		m.line("  %%x = call %[1]s @llvm.umin.%[1]s(%[1]s %%a, %[1]s %s)", t, last)
	case 3:
		m.line("  %%x = call %[1]s @llvm.%[2]s.%[1]s.%[1]s(%[1]s %%a, %[1]s 1)", t, oneOf(m, "scmp", "ucmp"))
	case 4:
		m.line("  %%c = icmp slt %[1]s %%a, 1\n  %%x = select i1 %%c, %[1]s %s, %[1]s 1", t, last)
	case 5:
		m.line("  %%x = urem %s %%a, %d", t, 3+m.IntN(3))
	default:
		m.line("  %%x = xor %s %%a, %%zero", t)
	}
}

func (m *switchMaker) result(column int, value uint64) string {
	typ := m.columns[column]
	switch {
	case m.IntN(40) == 0:
		return oneOf(m, "undef", "poison", "%y."+typ, "%y."+typ)
	case typ == "ptr":
		return oneOf(m, "null", "@g", "getelementptr (i8, ptr @g, i64 1)")
	case typ == "double":
		return fmt.Sprintf("%d.5", m.IntN(4))
	}
	var width int
	_, _ = fmt.Sscanf(typ, "i%d", &width) // the other types are handled above
	n := []uint64{m.Uint64(), value, value*3 - 7, uint64(m.IntN(2)), 5}[m.shapes[column]]
	return intOf(ir.IntType(width), n).Ref()
}

// arm writes a target, and returns its inputs for the phis.
func (m *switchMaker) arm(name string, value uint64, works bool) []string {
	m.line("%s:", name)
	var inputs []string
	for column, typ := range m.columns {
		input := m.result(column, value)
		switch kind := m.IntN(12); {
		case typ == m.typ.String() && kind == 0:
			input = fmt.Sprintf("%%%s.%d", name, column)
			m.line("  %s = mul %s %%x, 3", input, typ)
		case typ == "i1" && (kind == 0 || name == "default" && kind < 6):
			input = fmt.Sprintf("%%%s.%d", name, column)
			m.line("  %s = icmp %s %s %%x, %s", input, oneOf(m, "eq", "ne"), m.typ, intOf(m.typ, value+uint64(m.IntN(2))).Ref())
		}
		inputs = append(inputs, fmt.Sprintf("[ %s, %%%s ]", input, name))
	}
	if works {
		m.line("  call void @work(i64 %d)", int64(value))
	}
	m.line("  br label %%join")
	return inputs
}

func randomSwitch(seed uint64) passtest.Case {
	m := &switchMaker{Rand: rand.New(rand.NewPCG(seed, 7))}
	m.typ = ir.IntType(oneOf(m, 3, 8, 8, 32, 32, 64))
	m.chooseCases()
	for range oneOf(m, 1, 1, 1, 2) {
		m.columns = append(m.columns, oneOf(m, m.typ.String(), m.typ.String(), "i1", "i1", "i8", "i32", "i64", "ptr", "double"))
		m.shapes = append(m.shapes, m.IntN(5))
	}
	m.header()
	m.condition()
	m.body()
	c := passtest.Case{IR: m.text.String(), Options: oneOf(m, "", "switch-to-arithmetic switch-range-to-icmp", "switch-to-lookup",
		"switch-to-lookup switch-range-to-icmp forward-switch-cond hoist-common-insts sink-common-insts")}
	tried := []uint64{0, 1, 2, 3, 1 << (m.typ.Bits() - 1), m.Uint64()}
	for _, n := range m.values {
		tried = append(tried, n-1, n, n+1, n+1<<(m.typ.Bits()-1), 2*n-m.values[0])
	}
	for _, n := range tried {
		c.Calls = append(c.Calls, fmt.Sprintf("@f(%s, %s, i64 77)", intOf(m.typ, n), ir.Zero(m.typ)))
	}
	slices.Sort(c.Calls)
	c.Calls = slices.Compact(c.Calls)
	return c
}

func (m *switchMaker) header() {
	m.line(`target datalayout = "e-i64:64-n8:16:32:64"` + "\n" + `target triple = "x86_64-unknown-linux-gnu"`)
	m.line("@g = global i16 0\ndeclare void @work(i64)")
	for _, name := range []string{"umin", "scmp." + m.typ.String(), "ucmp." + m.typ.String()} {
		m.line("declare %[1]s @llvm.%[2]s.%[1]s(%[1]s, %[1]s)", m.typ, name)
	}
	for column, typ := range m.columns {
		m.line("declare void @see%d(%s)", column, typ)
	}
	m.line("define void @f(%[1]s %%a, %[1]s %%zero, i64 %%y.i64) {\nentry:", m.typ)
	for _, typ := range []string{"i1", "i3", "i8", "i32"} {
		m.line("  %%y.%[1]s = trunc i64 %%y.i64 to %[1]s", typ)
	}
	m.line("  %%y.ptr = inttoptr i64 %%y.i64 to ptr\n  %%y.double = sitofp i64 %%y.i64 to double")
}

func (m *switchMaker) body() {
	sharing, working := oneOf(m, 0, 0, 0, 70, 100), oneOf(m, 0, 0, 0, 10, 100)
	var arms []uint64
	m.line("  switch %s %%x, label %%default [", m.typ)
	for _, value := range m.values {
		if len(arms) == 0 || m.IntN(100) >= sharing {
			arms = append(arms, value)
		}
		m.line("    %s, label %%arm%d", intOf(m.typ, value), len(arms)-1)
	}
	m.line("  ]%s", oneOf(m, "", ", !prof !0"))
	var inputs [][]string
	for i, value := range arms {
		inputs = append(inputs, m.arm(fmt.Sprint("arm", i), value, m.IntN(100) < working))
	}
	if m.IntN(4) == 0 {
		m.line("default:\n  unreachable")
	} else {
		inputs = append(inputs, m.arm("default", m.values[len(m.values)-1]+1, m.IntN(3) == 0))
	}
	m.line("join:")
	for column, typ := range m.columns {
		var list []string
		for _, row := range inputs {
			list = append(list, row[column])
		}
		m.line("  %%r%d = phi %s %s", column, typ, strings.Join(list, ", "))
	}
	if typ := m.columns[0]; typ != "double" && m.IntN(2) == 0 {
		fallback, _, _ := strings.Cut(inputs[len(inputs)-1][0][2:], ", %")
		m.line("  %%test = icmp %s %s %%r0, %s", oneOf(m, "eq", "ne"), typ, oneOf(m, "%y."+typ, strings.Replace(fallback, "%", "%y."+typ+" ;", 1)))
		m.line("  %%wide = zext i1 %%test to i64\n  call void @work(i64 %%wide)")
	}
	for column, typ := range m.columns {
		m.line("  call void @see%[1]d(%[2]s %%r%[1]d)", column, typ)
	}
	m.line("  ret void\n}\n!0 = !{!\"branch_weights\"%s}", strings.Repeat(", i32 4000000000", len(m.values)+1))
}

func TestRandomSwitches(t *testing.T) {
	counts := map[string]int64{}
	for seed := range *switchPrograms {
		c := randomSwitch(seed)
		if passtest.Check(t, c, Pass).Compared > 0 {
			countRewrites(t, c, counts)
		}
	}
	for _, name := range []string{
		"switch-on-select", "switch-on-three-way", "switch-to-range-test", "switch-on-clamp", "switch-dead-cases", "switch-dead-default",
		"switch-on-exponent", "switch-rescaled", "switch-absorbed-compare", "switch-merged-arm", "switch-forwarded-value", "switch-to-select",
		"table-linear", "table-bitmap", "table-array", "table-range-test-reused",
		"table-with-hole-mask", "table-with-stride", "table-with-variable-entry", "table-with-outlier",
	} {
		if counts[name] == 0 {
			t.Errorf("no switch was rewritten by %s", name)
		}
	}
}

func countRewrites(t *testing.T, c passtest.Case, counts map[string]int64) {
	settings := map[string]string{}
	for name := range strings.FieldsSeq(c.Options) {
		settings[name] = "true"
	}
	step, err := Pass.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	m, err := ir.Parse("switch.ll", []byte(c.IR))
	if err != nil {
		t.Fatal(err)
	}
	result, err := step.RunModule(m, pass.Request{})
	if err != nil {
		t.Fatal(err)
	}
	for _, counter := range result.Counters {
		if counts[counter.Name] += counter.N; counter.Name == "gave-up" {
			t.Fatalf("two rewrites undo each other, with options %q, in\n%s", c.Options, c.IR)
		}
	}
}
