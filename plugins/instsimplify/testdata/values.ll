declare void @see(...)

; run: @retested(i32 1, i32 2) == true
define i1 @retested(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %wide = zext i1 %less to i32
  %r = icmp ne i32 %wide, 0
  ret i1 %r
}

; run: @algebra(i32 5, i32 -9) == 5
define i32 @algebra(i32 %x, i32 %y) {
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y
  %up = shl nuw i32 %back, 3
  %r = lshr i32 %up, 3
  ret i32 %r
}

; run: @bits(i8 -1) == 255
define i32 @bits(i8 %x) {
  %wide = zext i8 %x to i32
  %masked = and i32 %wide, 4095
  %r = urem i32 %masked, 256
  ret i32 %r
}

define { ptr, i32 } @rebuilt({ ptr, i32 } %pair) {
  %p = extractvalue { ptr, i32 } %pair, 0
  %n = extractvalue { ptr, i32 } %pair, 1
  %half = insertvalue { ptr, i32 } poison, ptr %p, 0
  %r = insertvalue { ptr, i32 } %half, i32 %n, 1
  ret { ptr, i32 } %r
}

; The first test follows from the guard, across a join. The second does not.
; run: @guarded(i32 11, i1 true)
define void @guarded(i32 %x, i1 %c) {
entry:
  %guard = icmp sgt i32 %x, 10
  br i1 %guard, label %head, label %exit

head:
  br i1 %c, label %side, label %join

side:
  br label %join

join:
  %weaker = icmp ugt i32 %x, 5
  %stronger = icmp sgt i32 %x, 11
  call void (...) @see(i1 %weaker, i1 %stronger)
  br label %exit

exit:
  ret void
}

; The phi is seen to be constant only after its input, which comes later.
; run: @invariant(i1 false) == 0
define i32 @invariant(i1 %again) {
entry:
  br label %loop

loop:
  %x = phi i32 [ 0, %entry ], [ %same, %loop ]
  %same = mul i32 %x, 1
  br i1 %again, label %loop, label %exit

exit:
  ret i32 %same
}

; Each of these is nearly an identity.
define void @near_misses(i32 %x, i1 %c, float %f, ptr %p, ptr %q) {
  %up = shl i32 %x, 3
  %lossy = lshr i32 %up, 3
  %next = add i32 %x, 1
  %may_wrap = icmp sgt i32 %next, %x
  %may_be_poison = select i1 %c, i32 %x, i32 undef
  %frozen = freeze i32 %x
  %negative_zero = fadd float %f, 0.0
  %nan = fcmp oeq float %f, %f
  %equal = icmp eq ptr %p, %q
  %other_object = select i1 %equal, ptr %p, ptr %q
  call void (...) @see(i32 %lossy, i1 %may_wrap, i32 %may_be_poison, i32 %frozen, float %negative_zero, i1 %nan, ptr %other_object)
  ret void
}
