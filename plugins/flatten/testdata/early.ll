; options: early

@cells = global [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6]

declare i32 @weigh(i32)

; The sum is in a stack slot, which is promoted.
; run: @sum(i32 3)
define i32 @sum(i32 %x) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul nsw i64 %i, 3
  br label %inner

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %k = add nsw i64 %row, %j
  %at = getelementptr inbounds i32, ptr @cells, i64 %k
  %cell = load i32, ptr %at
  %old = load i32, ptr %slot
  %new = add i32 %old, %cell
  store i32 %new, ptr %slot
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 3
  br i1 %more, label %inner, label %latch ; want "flattened 2 loops into one"

latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 2
  br i1 %again, label %outer, label %exit

exit:
  %result = load i32, ptr %slot
  ret i32 %result
}

; The order matters, so the nest does better unrolled. Its slot stays.
; run: @hash(i32 3)
define i32 @hash(i32 %x) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul nsw i64 %i, 3
  br label %inner

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %k = add nsw i64 %row, %j
  %at = getelementptr inbounds i32, ptr @cells, i64 %k
  %cell = load i32, ptr %at
  %old = load i32, ptr %slot
  %scaled = mul i32 %old, %x
  %new = add i32 %scaled, %cell
  store i32 %new, ptr %slot
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 3
  br i1 %more, label %inner, label %latch ; want "would keep the flat loop from being vectorised"

latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 2
  br i1 %again, label %outer, label %exit

exit:
  %result = load i32, ptr %slot
  ret i32 %result
}

; Nor does a call vectorise.
; run: @weighed(i32 3)
define i32 @weighed(i32 %x) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul nsw i64 %i, 3
  br label %inner

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %k = add nsw i64 %row, %j
  %at = getelementptr inbounds i32, ptr @cells, i64 %k
  %cell = load i32, ptr %at
  %old = load i32, ptr %slot
  %weight = call i32 @weigh(i32 %cell)
  %new = add i32 %old, %weight
  store i32 %new, ptr %slot
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 3
  br i1 %more, label %inner, label %latch ; want "would keep the flat loop from being vectorised"

latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 2
  br i1 %again, label %outer, label %exit

exit:
  %result = load i32, ptr %slot
  ret i32 %result
}
