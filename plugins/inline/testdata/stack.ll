%pair = type { i32, i32 }

define i32 @bump(ptr byval(%pair) align 8 %p) {
  %slot = alloca i32
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  store i32 %y, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}

; The callee writes its own copy, and its slot is not made again on each turn.
; run: @copies(i32 3) == 11
define i32 @copies(i32 %n) {
entry:
  %mine = alloca %pair, align 8
  store %pair { i32 5, i32 6 }, ptr %mine
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %got = call i32 @bump(ptr byval(%pair) align 8 %mine)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %kept = load i32, ptr %mine
  %r = add i32 %kept, %got
  ret i32 %r
}

define i8 @scratch(i32 %n) alwaysinline {
  %buffer = alloca i8, i32 %n
  store i8 7, ptr %buffer
  %r = load i8, ptr %buffer
  ret i8 %r
}

; run: @gives_back(i32 9) == 7
define i8 @gives_back(i32 %n) {
  %r = call i8 @scratch(i32 %n)
  ret i8 %r
}
