; What means something else in LLVM 14.

@maybe = extern_weak global i32
@flag = global i8 0

; The constant divides by zero if nothing defines @maybe.
define i32 @trapping_constant(i1 %c) {
entry:
  br i1 %c, label %divide, label %join
divide:
  br label %join
join:
  %r = phi i32 [ sdiv (i32 1, i32 ptrtoint (i32* @maybe to i32)), %divide ], [ 0, %entry ]
  ret i32 %r
}

define i32 @safe_constant(i1 %c) {
entry:
  br i1 %c, label %divide, label %join
divide:
  br label %join
join:
  %r = phi i32 [ sdiv (i32 ptrtoint (i32* @maybe to i32), i32 2), %divide ], [ 0, %entry ]
  ret i32 %r
}

; A value outside !range is undefined behaviour, and not yet poison.
define i8 @load_with_range(i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i8, i8* @flag, !range !0
  br label %join
join:
  %r = phi i8 [ %v, %read ], [ 0, %entry ]
  ret i8 %r
}

!0 = !{i8 0, i8 2}
