; The test changes each function in a way of its own.
; prove: off

define i32 @flag(i32 %x) {
  %a = add nsw i32 %x, 1
  %untouched = or disjoint i32 %a, 1
  ret i32 %untouched
}

; The pass cannot see disjoint, which the new constant may break.
define i32 @constant(i32 %x) {
  %a = or disjoint i32 %x, 1
  ret i32 %a
}

; What moves loses its metadata, and what stays does not.
define i32 @hoist(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else

then:
  %moves = load i32, ptr %p, align 4, !noundef !0
  %stays = load i32, ptr %p, align 4, !noundef !0
  ret i32 %moves

else:
  ret i32 0
}

define i32 @fold(i32 %x) {
entry:
  br i1 false, label %dead, label %join

dead:
  %y = add i32 %x, 1
  br label %join

join:
  %v = phi i32 [ %x, %entry ], [ %y, %dead ]
  %r = call i32 @flag(i32 noundef %v)
  ret i32 %r
}

define void @instrument(ptr %p, i32 %x) {
  ret void
}

!0 = !{}
