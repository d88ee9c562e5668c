@memory = global { ptr, i32, [52 x i8] } { ptr null, i32 0, [52 x i8] c"\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03\03" }
declare void @flush()

; The count bounds the stores. The runs aim them at the key too.
; run: @counted(ptr @memory, i64 32, i32 3)
; run: @counted(ptr @memory, i64 12, i32 3)
; run: @counted(ptr @memory, i64 13, i32 3)
define void @counted(ptr %s, i64 %offset, i32 %n) {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %out = load ptr, ptr %s ; want "behind a test"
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

; Without a count, the type of the index does.
; run: @open(ptr @memory, i64 32, i32 3)
; run: @open(ptr @memory, i64 12, i32 3)
; run: @open(ptr @memory, i64 13, i32 3)
define void @open(ptr %s, i64 %offset, i32 %n) {
entry:
  %start = getelementptr i8, ptr %s, i64 %offset
  store ptr %start, ptr %s
  %at.pos = getelementptr inbounds i8, ptr %s, i64 8
  %at.key = getelementptr inbounds i8, ptr %s, i64 13
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %out = load ptr, ptr %s ; want "behind a test"
  %pos = load i32, ptr %at.pos
  %key = load i8, ptr %at.key
  %next = add i32 %pos, 1
  store i32 %next, ptr %at.pos
  %wide = zext i32 %pos to i64
  %to = getelementptr i8, ptr %out, i64 %wide
  %byte = mul i8 %key, %key
  store i8 %byte, ptr %to
  %j = add i32 %i, 1
  %wandering = mul i32 %j, %j
  %more = icmp ult i32 %wandering, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The store shows that the object reaches past the field, so no test is needed.
; run: @inside(ptr @memory, i32 5)
define i32 @inside(ptr %s, i32 %n) !prof !0 {
entry:
  %at.count = getelementptr inbounds i8, ptr %s, i64 8
  %at.shift = getelementptr inbounds i8, ptr %s, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %sum = phi i32 [ 1, %entry ], [ %new, %latch ]
  store i32 %i, ptr %at.count
  %odd = trunc i32 %i to i1
  br i1 %odd, label %shifting, label %latch, !prof !1
shifting:
  %shift = load i32, ptr %at.shift ; want "kept fields"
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
