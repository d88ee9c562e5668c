package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func TestCallGraphAgreesWithPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		const n = 7
		var calls, reaches [n][n]bool
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "@a%d = alias void (ptr), ptr @f%[1]d\ndefine void @f%[1]d(ptr %%p) {\n", i)
			for range random.IntN(3) {
				j := random.IntN(n)
				calls[i][j], reaches[i][j] = true, true
				fmt.Fprintf(&text, "call void @%c%d(ptr %%p)\n", "af"[random.IntN(2)], j)
			}
			text.WriteString(strings.Repeat("call void %p()\n", i%2) + "ret void\n}\n")
		}
		for k := range n * n * n {
			via, i, j := k/n/n, k/n%n, k%n
			reaches[i][j] = reaches[i][j] || reaches[i][via] && reaches[via][j]
		}
		m, err := ir.Parse("calls.ll", []byte(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		graph, funcs := analysis.CallGraphOf(m), slices.Collect(m.Funcs())
		group := func(i int) int {
			return slices.IndexFunc(graph.BottomUp(), func(group []*ir.Func) bool { return slices.Contains(group, funcs[i]) })
		}
		for k := range n * n {
			i, j := k/n, k%n
			switch {
			case slices.Contains(graph.Callees(funcs[i]), funcs[j]) != calls[i][j], slices.Contains(graph.Callers(funcs[j]), funcs[i]) != calls[i][j],
				graph.IsRecursive(funcs[i]) != reaches[i][i], graph.CallsUnknown(funcs[i]) != (i%2 == 1),
				(group(i) == group(j)) != (i == j || reaches[i][j] && reaches[j][i]), reaches[i][j] && group(j) > group(i):
				t.Fatalf("the graph is wrong about @f%d and @f%d in\n%s", i, j, &text)
			}
		}
	}
}
