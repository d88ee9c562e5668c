@table = global [1024 x i8] zeroinitializer
@other = global [1024 x i8] zeroinitializer

; An index that is needed only at its full width is left to strength reduction.
; run: @full_width(i32 1)
; run: @full_width(i32 5)
define i64 @full_width(i32 %n) {
entry:
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr @table, i64 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %i, %wide
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; Here it would get a narrow twin.
; run: @truncated(i32 1)
; run: @truncated(i32 5)
define i32 @truncated(i32 %n) {
entry:
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr @table, i64 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch ; want "pinned"
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %i, %wide
  br i1 %more, label %loop, label %done
done:
  %narrow = trunc i64 %i to i32
  ret i32 %narrow
}

; Strength reduction merges an index and its pointer.
; run: @one_pointer(i32 1)
; run: @one_pointer(i32 5)
define i64 @one_pointer(i32 %n) {
entry:
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = phi ptr [ @table, %entry ], [ %p.next, %latch ]
  %slot = getelementptr i8, ptr %p, i64 0
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch
latch:
  %p.next = getelementptr i8, ptr %p, i64 1
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %i, %wide
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; Two pointers would have to be worked out again from an index.
; run: @two_pointers(i32 1)
; run: @two_pointers(i32 5)
define i8 @two_pointers(i32 %n) {
entry:
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = phi ptr [ @table, %entry ], [ %p.next, %latch ]
  %q = phi ptr [ @other, %entry ], [ %q.next, %latch ]
  %slot = getelementptr i8, ptr %p, i64 0
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch ; want "pinned"
latch:
  %p.next = getelementptr i8, ptr %p, i64 1
  %q.next = getelementptr i8, ptr %q, i64 1
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %i, %wide
  br i1 %more, label %loop, label %done
done:
  %last = load i8, ptr %q
  ret i8 %last
}
