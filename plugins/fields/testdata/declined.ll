@memory = global { ptr, i32, [52 x i8] } { ptr null, i32 0, [52 x i8] c"\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03" }
declare void @flush()

; A call may write any field.
; run: @call(ptr @memory, i64 32, i32 3)
; run: @call(ptr @memory, i64 12, i32 3)
; run: @call(ptr @memory, i64 13, i32 3)
define void @call(ptr %s, i64 %offset, i32 %n) {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @flush()
  %out = load ptr, ptr %s
  %pos = load i32, ptr %at.pos
  %key = load i8, ptr %at.key
  %next = add i32 %pos, 1
  store i32 %next, ptr %at.pos
  %wide = zext i32 %pos to i64
  %to = getelementptr i8, ptr %out, i64 %wide
  %byte = mul i8 %key, %key
  store i8 %byte, ptr %to
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The index may be anything.
; run: @scattered(ptr @memory, i64 32, i32 3)
; run: @scattered(ptr @memory, i64 12, i32 3)
; run: @scattered(ptr @memory, i64 13, i32 3)
define void @scattered(ptr %s, i64 %offset, i32 %n) {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %big = and i64 %offset, -9223372036854775807
  %out = load ptr, ptr %s ; want "cannot be bounded"
  %pos = load i32, ptr %at.pos
  %key = load i8, ptr %at.key
  %next = add i32 %pos, 1
  store i32 %next, ptr %at.pos
  %narrow = zext i32 %pos to i64
  %wide = mul i64 %narrow, %big
  %to = getelementptr i8, ptr %out, i64 %wide
  %byte = mul i8 %key, %key
  store i8 %byte, ptr %to
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The copy is not for a function that is optimised for size.
; run: @small(ptr @memory, i64 32, i32 3)
; run: @small(ptr @memory, i64 12, i32 3)
; run: @small(ptr @memory, i64 13, i32 3)
define void @small(ptr %s, i64 %offset, i32 %n) optsize {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %out = load ptr, ptr %s ; want "saves too little"
  %pos = load i32, ptr %at.pos
  %key = load i8, ptr %at.key
  %next = add i32 %pos, 1
  store i32 %next, ptr %at.pos
  %wide = zext i32 %pos to i64
  %to = getelementptr i8, ptr %out, i64 %wide
  %byte = mul i8 %key, %key
  store i8 %byte, ptr %to
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A sanitiser would report the early loads.
; run: @watched(ptr @memory, i64 32, i32 3)
; run: @watched(ptr @memory, i64 12, i32 3)
; run: @watched(ptr @memory, i64 13, i32 3)
define void @watched(ptr %s, i64 %offset, i32 %n) sanitize_address {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %out = load ptr, ptr %s
  %pos = load i32, ptr %at.pos
  %key = load i8, ptr %at.key
  %next = add i32 %pos, 1
  store i32 %next, ptr %at.pos
  %wide = zext i32 %pos to i64
  %to = getelementptr i8, ptr %out, i64 %wide
  %byte = mul i8 %key, %key
  store i8 %byte, ptr %to
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The object may end before the field.
; run: @beyond(ptr @memory, i32 5)
define i32 @beyond(ptr %s, i32 %n) !prof !0 {
entry:
  %at.count = getelementptr inbounds i8, ptr %s, i64 8
  %at.shift = getelementptr inbounds i8, ptr %s, i64 16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %sum = phi i32 [ 1, %entry ], [ %new, %latch ]
  store i32 %i, ptr %at.count
  %odd = trunc i32 %i to i1
  br i1 %odd, label %shifting, label %latch, !prof !1
shifting:
  %shift = load i32, ptr %at.shift
  %shifted = shl i32 %sum, %shift
  br label %latch
latch:
  %new = phi i32 [ %sum, %loop ], [ %shifted, %shifting ]
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; Without inbounds, the store may be to another object.
; run: @apart(ptr @memory, i32 5)
define i32 @apart(ptr %s, i32 %n) !prof !0 {
entry:
  %at.count = getelementptr i8, ptr %s, i64 8
  %at.shift = getelementptr inbounds i8, ptr %s, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %sum = phi i32 [ 1, %entry ], [ %new, %latch ]
  store i32 %i, ptr %at.count
  %odd = trunc i32 %i to i1
  br i1 %odd, label %shifting, label %latch, !prof !1
shifting:
  %shift = load i32, ptr %at.shift
  %shifted = shl i32 %sum, %shift
  br label %latch
latch:
  %new = phi i32 [ %sum, %loop ], [ %shifted, %shifting ]
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 1, i32 1}
