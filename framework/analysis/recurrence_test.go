package analysis_test

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func TestPhiThatAgreesWhereItIsTaken(t *testing.T) {
	const text = `define void @f(i64 %n, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %first = icmp TEST
  br i1 %first, label %join, label %later
later:
  %row = mul nsw i64 %i, %n
  br label %join
join:
  %merged = phi i64 [ 0, %loop ], [ %row, %later ]
  %next = add nsw i64 %i, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}`
	for test, want := range map[string]string{"eq i64 %i, 0": "{0,+,%n}<%loop>", "ne i64 %i, 0": "0", "eq i64 %i, 1": "%merged"} {
		m, err := ir.Parse("test.ll", []byte(strings.Replace(text, "TEST", test, 1)))
		if err != nil {
			t.Fatal(err)
		}
		f := m.Func("f")
		if got := analysis.EvolutionOf(f).Of(f.Last().Prev().First()).String(); got != want {
			t.Errorf("with %s: got %s, want %s", test, got, want)
		}
	}
}
