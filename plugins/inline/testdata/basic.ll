; run: auto @folds @arms @becomes_direct

define internal i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @folds(i32 %y) {
  %a = call i32 @square(i32 %y) ; want "inlined @square"
  %b = call i32 @square(i32 3) ; want "inlined @square"
  %s = add i32 %a, %b
  ret i32 %s
}

define i32 @pick(i32 %how, i32 %x) {
entry:
  switch i32 %how, label %loop [
    i32 0, label %negate
    i32 1, label %stop
  ]
negate:
  %n = sub i32 0, %x
  ret i32 %n
stop:
  call void @abort()
  unreachable
loop:
  %i = phi i32 [ %x, %entry ], [ %half, %loop ]
  %half = lshr i32 %i, 1
  %big = icmp ugt i32 %half, 9
  br i1 %big, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %half
}

define i32 @arms(i32 %how, i32 %x) mustprogress {
  %a = call i32 @pick(i32 0, i32 %x) ; want "inlined @pick"
  %b = call i32 @pick(i32 2, i32 %a) ; want "inlined @pick"
  %c = call i32 @pick(i32 %how, i32 %b) ; want "inlined @pick"
  ret i32 %c
}

; run: @never_returns(i32 1) == aborted
define i32 @never_returns(i32 %x) {
  %r = call i32 @pick(i32 1, i32 %x) ; want "inlined @pick"
  ret i32 %r
}

define i32 @apply(ptr %f, i32 %x) {
  %r = tail call i32 %f(i32 %x)
  ret i32 %r
}

define i32 @becomes_direct(i32 %x) { ; want "inlined @folds"
  %r = call i32 @apply(ptr @folds, i32 %x) ; want "inlined @apply"
  ret i32 %r
}

declare void @abort() noreturn

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
