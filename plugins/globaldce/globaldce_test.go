package globaldce_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/globaldce"
)

func TestFiles(t *testing.T) { passtest.Run(t, globaldce.Pass, "testdata") }

// Numbered variables point at each other, and @walk follows some of them.
func TestExactlyWhatIsReachedStays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		next := make([]int, 2+random.IntN(10))
		var text strings.Builder
		for i := range next {
			next[i] = random.IntN(len(next))
			fmt.Fprintf(&text, "@%d = private constant { ptr, i32 } { ptr @%d, i32 %[1]d }\n", i, next[i])
		}
		start := random.IntN(len(next))
		fmt.Fprintf(&text, `define i32 @walk() {
			%%p = load ptr, ptr @%d
			%%q = load ptr, ptr %%p
			%%field = getelementptr { ptr, i32 }, ptr %%q, i32 0, i32 1
			%%n = load i32, ptr %%field
			ret i32 %%n
		}`, start)
		reached := map[int]bool{}
		for i := start; !reached[i]; i = next[i] {
			reached[i] = true
		}
		got := passtest.Check(t, passtest.Case{IR: text.String(), Calls: []string{"@walk()"}}, globaldce.Pass)
		if strings.Count(got.IR, "private") != len(reached) || got.Changed && got.Compared != 1 {
			t.Fatalf("%d variables are reached in\n%s\nand this is left:\n%s", len(reached), &text, got.IR)
		}
	}
}
