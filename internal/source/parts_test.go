package source

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// printedModule has the lines of a module as LLVM prints it.
func printedModule() []string {
	const n = 12
	var lines []string
	for i := range n {
		lines = append(lines, fmt.Sprintf("define void @f%d() !dbg !%d {", i, i), fmt.Sprintf("  ret void, !tag !%d", 2*i), "}")
	}
	for i := range 3 * n {
		lines = append(lines, fmt.Sprintf("!%d = !{!%d}", i, i/2))
	}
	return lines
}

func scanned(m *Module) []any {
	return []any{m.Entities, m.Funcs, m.BlockAddresses, m.sawStar, m.sawDbg, m.sawUseListOrder, maps.Collect(m.nodes.all()), m.nodes.first, m.nodes.next}
}

func TestScanInPartsAgreesOrDeclines(t *testing.T) {
	oddLines := []string{
		`@s = constant [9 x i8] c"`, `"`, "/*", "*/", "{", "}", "!5", "!5 = !{}", "!99 = !{}", "!4000000001 = !{}", "!named = !{!700}",
		"define (", "declare void @g(i8*)", "#dbg_value(", "blockaddress(@f1, %2)", "uselistorder i32 0, { 1, 0 }", "; comment", "!40 = !DILocation(",
	}
	random := rand.New(rand.NewPCG(1, 2))
	agreed := 0
	for round := range 5000 {
		lines := printedModule()
		for range round % 3 {
			lines[random.IntN(len(lines))] += "\n" + oddLines[random.IntN(len(oddLines))]
		}
		text := strings.Join(lines, "\n")
		whole, inParts := &Module{Text: text, data: []byte(text)}, &Module{Text: text, data: []byte(text)}
		err := whole.scan(true, false)
		switch {
		case inParts.scanInParts(2 + random.IntN(30)):
			agreed++
			if err != nil || !reflect.DeepEqual(scanned(inParts), scanned(whole)) {
				t.Fatalf("%s\n got %v\nwant %v, %v", text, scanned(inParts), scanned(whole), err)
			}
		case round%3 == 0:
			t.Fatal("it declines a module as LLVM prints it")
		}
	}
	if agreed < 2500 {
		t.Errorf("it took only %d modules", agreed)
	}
}
