; Rewrites that must not let poison spread.
; options: hoist-common-insts

declare void @note(i8)
declare i8 @llvm.ctpop.i8(i8)

; The range of the argument holds only behind the first branch, so an "and" would be poison.
; fires: common-dest
; run: @argument_range(i8 3)
; run: @argument_range(i8 99)
define void @argument_range(i8 noundef %x) {
entry:
  %small = icmp ult i8 %x, 16
  br i1 %small, label %count, label %exit
count:
  %n = call i8 @llvm.ctpop.i8(i8 range(i8 0, 16) %x)
  %two = icmp eq i8 %n, 2
  br i1 %two, label %work, label %exit
work:
  call void @note(i8 %x)
  br label %exit
exit:
  ret void
}

; The branch and the call must agree on what the freeze made of the overflow.
; declines: folded-terminator
; run: @frozen_overflow()
define void @frozen_overflow() {
entry:
  %sum = add nsw i8 127, 1
  %frozen = freeze i8 %sum
  %wrapped = icmp eq i8 %frozen, -128
  br i1 %wrapped, label %work, label %exit
work:
  call void @note(i8 %frozen)
  br label %exit
exit:
  ret void
}

; fires: folded-terminator
; run: @frozen_compare()
define void @frozen_compare() {
entry:
  %less = icmp slt i8 1, 2
  %frozen = freeze i1 %less
  br i1 %frozen, label %work, label %exit
work:
  call void @note(i8 1)
  br label %exit
exit:
  ret void
}

; One select serves both phis, and only the first may take a NaN for poison.
; fires: hoisted-terminator
; run: @shared_select(i1 true, float 0x7FF8000000000000)
define float @shared_select(i1 %c, float %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i8 1)
  br label %join
right:
  call void @note(i8 1)
  br label %join
join:
  %fast = phi nnan float [ %x, %left ], [ 1.0, %right ]
  %exact = phi float [ %x, %left ], [ 1.0, %right ]
  ret float %exact
}

; Both edges that skip the empty block must give the frozen value, which stands for undef too.
; fires: bypassed-block
; run: @undef_beside_two_edges(i32 3, i32 poison) == 0
define i32 @undef_beside_two_edges(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %join [
    i32 1, label %empty
    i32 5, label %empty
  ]
empty:
  br label %join
join:
  %v = phi i32 [ undef, %entry ], [ %x, %empty ]
  %r = and i32 %v, 0
  ret i32 %r
}
