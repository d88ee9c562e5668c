package analysis_test

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// aliasModule has BEFORE ahead of a loop, and BODY inside it.
const aliasModule = `
@g = global [4 x i32] zeroinitializer
@h = global i32 0
@other.name = alias i32, ptr @h
@table = constant i32 7
declare void @unknown()
declare void @takes(ptr)
declare void @looks(ptr nocapture readonly)
declare void @fills(ptr captures(none)) memory(argmem: write) nosync
declare void @old.fills(ptr nocapture) argmemonly nosync
declare void @reads() memory(read) nosync
declare void @waits(ptr nocapture) memory(argmem: read)
declare noalias ptr @malloc(i64)
declare ptr @same(ptr returned)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
define void @f(ptr %p, ptr %q, ptr noalias %r, i1 %c, i64 %i) {
entry:
  %a = alloca [2 x i32]
  %b = alloca i32
  br label %before
before:
  BEFORE
  br label %loop
loop:
  BODY
  br i1 %c, label %loop, label %after
after:
  br i1 %c, label %before, label %done
done:
  ret void
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"int", !1, i64 0}
!6 = !{!"another root"}
!7 = !{!"foreign", !6, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !5, i64 0}
!16 = !{!7, !7, i64 0}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}
`

func TestAliasing(t *testing.T) {
	const (
		declareScope = "call void @llvm.experimental.noalias.scope.decl(metadata !22)"
		scoped       = "store i32 0, ptr %p, !noalias !22; load i32, ptr %q, !alias.scope !22"
		neighbours   = "%y = getelementptr i8, ptr %x, i64 4; store i32 0, ptr %y; load i32, ptr %x"
	)
	// The body ends with an instruction and a load. The answer says whether the one may
	// write what the other reads: in a call, in a run of the loop, and in a sequence.
	for _, test := range []struct{ before, body, want string }{
		{"", "store i32 0, ptr %p; load i32, ptr %q", "yyy"},
		{"", "store i32 0, ptr %p; load i32, ptr %r", "nnn"},
		{"", "store i32 0, ptr %p; load i32, ptr %a", "nnn"},
		{"", "store i32 0, ptr %p; load i32, ptr @table", "nnn"},
		{"", "store i32 0, ptr @g; load i32, ptr @h", "nnn"},
		{"", "store i32 0, ptr @other.name; load i32, ptr @h", "yyy"},
		{"", "store i32 0, ptr getelementptr (i8, ptr @g, i64 4); load i32, ptr @g", "nnn"},
		{"", "store i32 0, ptr getelementptr (i8, ptr @g, i64 3); load i32, ptr @g", "yyy"},
		{"%x = getelementptr i8, ptr %p, i64 -3", "store i32 0, ptr %x; load i8, ptr %p", "yyy"},
		{"%x = getelementptr i32, ptr %p, i64 4611686018427387904", "store i32 0, ptr %x; load i8, ptr %p", "yyy"},
		{"%x = getelementptr i32, ptr %a, i64 %i", "store i32 0, ptr %x; load i32, ptr %a", "yyy"},
		{"%x = select i1 %c, ptr %a, ptr @g", "store i32 0, ptr %x; load i32, ptr %b", "nnn"},
		{"%x = select i1 %c, ptr %a, ptr %b", "store i32 0, ptr %x; load i32, ptr %b", "yyy"},
		{"%x = call ptr @same(ptr %a)", "store i32 0, ptr %x; load i32, ptr %a", "yyy"},
		{"%x = load ptr, ptr %p", neighbours, "ynn"},
		{"", "%x = load ptr, ptr %p; " + neighbours, "yyn"},

		{"%x = load ptr, ptr %p", "store i32 0, ptr %x; load i32, ptr %a", "nnn"},
		{"store ptr %a, ptr %q; %x = load ptr, ptr %p", "store i32 0, ptr %x; load i32, ptr %a", "yyy"},
		{"%n = ptrtoint ptr %a to i64; %x = inttoptr i64 %i to ptr", "store i32 0, ptr %x; load i32, ptr %a", "yyy"},
		{"%x = load ptr, ptr %p; %m = call ptr @malloc(i64 4); store ptr %m, ptr %q", "store i32 0, ptr %x; load i32, ptr %m", "yyy"},

		{"", "call void @unknown(); load i32, ptr %p", "yyy"},
		{"", "call void @reads(); load i32, ptr %p", "nnn"},
		{"", "call void @waits(ptr @h); load i32, ptr @g", "yyy"},
		{"", "call void @waits(ptr @h); load i32, ptr %a", "nnn"},
		{"call void @looks(ptr %a)", "call void @unknown(); load i32, ptr %a", "nnn"},
		{"call void @takes(ptr %a)", "call void @unknown(); load i32, ptr %a", "yyy"},
		{"", "call void @looks(ptr %a); load i32, ptr %a", "nnn"},
		{"", "call void @fills(ptr %a); load i32, ptr %a", "yyy"},
		{"", "call void @fills(ptr %a); load i32, ptr %p", "nnn"},
		{"", "call void @old.fills(ptr %a); load i32, ptr @g", "nnn"},
		{"", "%m = call ptr @malloc(i64 4); load i32, ptr %m", "yyy"},
		{"%x = getelementptr i8, ptr %p, i64 8", "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %x, i64 8, i1 false); load i32, ptr %x", "nnn"},
		{"%x = getelementptr i8, ptr %p, i64 8", "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %i, i1 false); load i32, ptr %x", "yyy"},
		{"", "load atomic i32, ptr @h acquire, align 4; load i32, ptr @g", "yyy"},
		{"", "load atomic i32, ptr @h acquire, align 4; load i32, ptr %a", "nnn"},

		{"", "store i32 0, ptr %p, !tbaa !11; load float, ptr %q, !tbaa !12", "nnn"},
		{"", "store i8 0, ptr %p, !tbaa !10; load float, ptr %q, !tbaa !12", "yyy"},
		{"", "store i32 0, ptr %p, !tbaa !13; load i32, ptr %q, !tbaa !14", "nnn"},
		{"", "store i32 0, ptr %p, !tbaa !11; load i32, ptr %q, !tbaa !14", "yyy"},
		{"", "store i32 0, ptr %p, !tbaa !11; load i32, ptr %q, !tbaa !15", "yyy"},
		{"", "store i32 0, ptr %p, !tbaa !11; load i32, ptr %q, !tbaa !16", "yyy"},
		{"", "store i32 0, ptr %p, !tbaa !11; load float, ptr %p, !tbaa !12", "yyy"},
		{declareScope, scoped, "ynn"},
		{"", declareScope + "; " + scoped, "yyn"},
	} {
		m, err := ir.Parse("alias.ll", []byte(strings.NewReplacer(
			"BEFORE", strings.ReplaceAll(test.before, ";", "\n"), "BODY", strings.ReplaceAll(test.body, ";", "\n")).Replace(aliasModule)))
		if err != nil {
			t.Fatal(err)
		}
		f := m.Func("f")
		loop := f.Entry().Next().Next()
		load := loop.Terminator().Prev()
		location, _ := analysis.LocationOf(load)
		got, aliasing := "", analysis.AliasingOf(f)
		for _, view := range []analysis.Aliasing{aliasing, aliasing.InLoop(loop), aliasing.InSequence()} {
			got += map[bool]string{true: "y", false: "n"}[view.MayWrite(load.Prev(), location)]
		}
		if got != test.want {
			t.Errorf("%s | %s: got %s, want %s", test.before, test.body, got, test.want)
		}
	}
}
