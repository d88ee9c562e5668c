package source

import "testing"

func TestMayHaveCycle(t *testing.T) {
	for body, want := range map[string]bool{
		"  ret void": false,
		"  br i1 %c, label %1, label %11\n\n1: ; preds = %0\n  br label %11\n\n11:\n  ret void":                          false,
		"  br label %1\n\n1:\n  br label %1, !llvm.loop !0":                                                              true,
		"  br label %\"a b\"\n\n\"a b\":\n  switch i8 0, label %c [\n    i8 1, label %\"a b\"\n  ]\n\nc:\n  unreachable": true,
		"  br label %a\n\na:\n  br label %b\n\nb:\n  indirectbr ptr null, [label %c, label %a]\n\nc:\n  unreachable":     true,
	} {
		if got := MayHaveCycle([]byte("define void @f() {\n" + body + "\n}")); got != want {
			t.Errorf("got %v for\n%s", got, body)
		}
	}
}
