; Threading copies the declaration of an alias scope.
; options: no-keep-loops

declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @a()
declare void @b()

; Either declaration may reach %use, whose claims go.
define void @kept(i1 %c, i1 %d, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @a()
  br label %test
right:
  call void @b()
  br label %test
test:
  %t = phi i1 [ true, %left ], [ %d, %right ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %t, label %use, label %done
use:
  store i8 1, ptr %p, !alias.scope !0
  store i8 2, ptr %q, !noalias !0
  br label %done
done:
  ret void
}

; A copy of a header peels an iteration, and gets a scope of its own.
define void @header(ptr %p, ptr %q) {
entry:
  br label %test
test:
  %t = phi i1 [ true, %entry ], [ %more, %use ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 1, ptr %p, !alias.scope !0
  br i1 %t, label %use, label %done
use:
  %more = load volatile i1, ptr %q, !noalias !0
  br label %test
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
