package pipeline

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// Check measures where Expand writes out, and the two must agree on every limit.
func TestCheckAgreesWithExpand(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	refused := 0
	for range 200 {
		config, n := &Config{Pipelines: map[string]Pipeline{}}, 1+random.IntN(36)
		for i := range n {
			steps := []Step{{Pass: "dce"}}
			if i > 0 || random.IntN(20) == 0 {
				steps = []Step{{Pipeline: fmt.Sprint((i + n - 1) % n)}}
			}
			switch random.IntN(12) {
			case 0:
				steps = []Step{{Repeat: steps, Max: 1 + random.IntN(maxRepeat)}}
			case 1:
				steps = append(steps, steps[0], steps[0], steps[0])
			}
			config.Pipelines[fmt.Sprint(i)] = Pipeline{Steps: steps}
		}
		_, want := config.Expand([]Step{{Pipeline: fmt.Sprint(n - 1)}})
		if got := config.Check(); (got == nil) != (want == nil) {
			t.Fatalf("Check gives %v, and Expand %v, for %v", got, want, config)
		}
		if want != nil {
			refused++
		}
	}
	if refused < 20 || refused > 180 {
		t.Errorf("%d of 200 are refused, which tests little", refused)
	}
}
