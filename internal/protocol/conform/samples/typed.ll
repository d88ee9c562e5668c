; The typed pointers of LLVM 14.
define i32 @first(i32* %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  %v = load i32, i32* %p, align 4
  %half = udiv i32 %v, 2
  br label %join

join:
  %r = phi i32 [ %half, %then ], [ 0, %entry ]
  ret i32 %r
}
