package interp_test

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

const promiseContext = `
@g = global [8 x i8] zeroinitializer
@h = global i8 0
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @clear(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @main() {
  call void @f(ptr @g, ptr @g)
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{}
!4 = distinct !{!4, !{!"llvm.loop.parallel_accesses", !3}}
`

func TestBrokenPromises(t *testing.T) {
	const (
		plain     = "(ptr %p, ptr %q)"
		exclusive = "(ptr noalias %p, ptr %q)"
		declare   = "call void @llvm.experimental.noalias.scope.decl(metadata !2); "
		next      = "%r = getelementptr i8, ptr %q, i8 1; "
		loop      = "br label %l; l: %i = phi i8 [0, %0], [%n, %l]; %n = add i8 %i, 1; %x = getelementptr i8, ptr %p, i8 %i; "
		again     = "; %c = icmp ult i8 %n, 3; br i1 %c, label %l, label %e, !llvm.loop !4; e:"
		following = "%y = getelementptr i8, ptr %p, i8 %n; "
	)
	for _, test := range []struct{ header, body, want string }{
		{plain, "%s = alloca i8; store i8 1, ptr %s; call void @llvm.lifetime.start.p0(ptr %s)", "outside its lifetime"},
		{plain, "%s = alloca i8; call void @llvm.lifetime.start.p0(ptr %s); store i8 1, ptr %s", ""},

		{plain + " memory(read)", "store i8 1, ptr %p", "memory attribute of @f"},
		{plain + " readonly", "call void @clear(ptr @h)", "memory attribute of @f"},
		{plain + " memory(argmem: readwrite)", "load i8, ptr @h", "memory attribute of @f"},
		{plain + " memory(argmem: write)", "call void @clear(ptr %p)", ""},
		{plain + " memory(none)", "%s = alloca i8; call void @clear(ptr %s)", ""},
		{plain, "call void @clear(ptr %p) memory(argmem: read)", "memory attribute of a call"},
		{plain, "call void @clear(ptr %p) memory(argmem: write); store i8 1, ptr @h", ""},

		{exclusive, "store i8 1, ptr %p; load i8, ptr %q", "noalias parameter %p"},
		{exclusive, "load i8, ptr %p; call void @clear(ptr @g)", "noalias parameter %p"},
		{exclusive, "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false); " + next + "load i8, ptr %r", "noalias parameter %p"},
		{exclusive, "load i8, ptr %p; load i8, ptr %q", ""},
		{exclusive, "store i8 1, ptr %p; " + next + "store i8 1, ptr %r", ""},
		{exclusive, "store i8 1, ptr %p; call void @clear(ptr %p)", ""},

		{plain, declare + "store i8 1, ptr %p, !alias.scope !2; load i8, ptr %q, !noalias !2", "keep apart"},
		{plain, "store i8 1, ptr %p, !noalias !2; load i8, ptr %q, !alias.scope !2", "keep apart"},
		{plain, declare + "store i8 1, ptr %p, !alias.scope !2; " + declare + "load i8, ptr %q, !noalias !2", "keep apart"},
		{plain, loop + following + declare + "load i8, ptr %x, !alias.scope !2; store i8 1, ptr %y, !noalias !2" + again, ""},
		{plain, declare + loop + following + "load i8, ptr %x, !alias.scope !2; store i8 1, ptr %y, !noalias !2" + again, "keep apart"},

		{plain, loop + following + "load i8, ptr %x, !llvm.access.group !3; store i8 1, ptr %y, !llvm.access.group !3" + again, "parallel loop %l"},
		{plain, loop + "load i8, ptr %x, !llvm.access.group !3; store i8 1, ptr %x, !llvm.access.group !3" + again, ""},
		{plain, loop + following + "load i8, ptr %x; store i8 1, ptr %y, !llvm.access.group !3" + again, ""},
	} {
		text := "define void @f" + test.header + " {\n" + strings.ReplaceAll(test.body, ";", "\n") + "\nret void\n}" + promiseContext
		m, err := ir.Parse("promise.ll", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		_, err = interp.Load(m).Call("main", nil, interp.Options{Rigor: interp.Strict})
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s: got %v, want %q", test.header, test.body, err, test.want)
		}
	}
}
