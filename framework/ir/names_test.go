package ir

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNameTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table nameTable[int]
	for _, names := range []int{1, 33, 20_000, 5, 5, 700} {
		want := map[string]int{}
		for range 3 * names {
			name := "v" + strconv.Itoa(random.IntN(names))
			if got := table.get(name); got != want[name] {
				t.Fatalf("%s has %d, not %d", name, got, want[name])
			}
			count, isNew := table.add(name)
			if isNew != (want[name] == 0) {
				t.Fatalf("%s is new: %v", name, isNew)
			}
			*count++
			want[name]++
		}
		table.empty()
	}
}
