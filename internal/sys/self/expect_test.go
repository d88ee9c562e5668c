package self

import (
	"bytes"
	"testing"
)

func TestExpectKeepsWhatIsBuiltAndGivesTheHeadroomBack(t *testing.T) {
	const usual, piece, pieces = 8 << 20, 16 << 10, 3000
	t.Setenv("GOGC", "")
	GCHeadroom(usual)
	done := Expect(64 << 20)
	if headroom.Load() <= usual {
		t.Error("the headroom has not grown")
	}
	built := make([][]byte, pieces)
	for i := range built {
		built[i] = bytes.Repeat([]byte{byte(i)}, piece)
	}
	done()
	for i, data := range built {
		if bytes.Count(data, []byte{byte(i)}) != piece {
			t.Fatalf("piece %d has changed", i)
		}
	}
	if got := headroom.Load(); got != usual {
		t.Errorf("the headroom is %d, not %d", got, usual)
	}
}
