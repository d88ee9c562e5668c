package text

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDiff(t *testing.T) {
	got := Diff([]byte("a\nb\nc\n}\n"), []byte("a\r\nx\r\nc\r\n}"))
	if want := []DiffLine{{' ', "a"}, {'-', "b"}, {'+', "x"}, {' ', "c"}, {' ', "}"}}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBothTextsCanBeRebuilt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func() (text []byte) {
		for range random.IntN(12) {
			text = append(text, byte('a'+random.IntN(10)), '\n')
		}
		return text
	}
	for range 2000 {
		before, after := text(), text()
		var a, b string
		for _, line := range Diff(before, after) {
			if line.Op != '+' {
				a += line.Text + "\n"
			}
			if line.Op != '-' {
				b += line.Text + "\n"
			}
		}
		if a != string(before) || b != string(after) {
			t.Fatalf("%q and %q came back as %q and %q", before, after, a, b)
		}
	}
}
