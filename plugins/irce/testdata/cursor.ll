; Loops that a cursor ends.
target datalayout = "e-i64:64-n8:16:32:64"

@out = global [512 x i8] zeroinitializer
declare void @fail(i64) cold

declare void @llvm.assume(i1)

; The cursor cannot pass its end.
; run: @decoder(i64 30, i64 30)
; run: @decoder(i64 30, i64 29)
; run: @decoder(i64 1, i64 0)
define i64 @decoder(i64 %end, i64 %len) {
entry:
  %any = icmp ne i64 %end, 0
  br i1 %any, label %loop, label %done
loop:
  %cursor = phi i64 [ 0, %entry ], [ %moved, %latch ]
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %one = add nuw i64 %cursor, 1
  %p = getelementptr i8, ptr @out, i64 %cursor
  %byte = load i8, ptr %p
  %long = icmp slt i8 %byte, 0
  br i1 %long, label %second, label %check
second:
  %inside = icmp ne i64 %one, %end
  call void @llvm.assume(i1 %inside)
  %two = add nuw i64 %cursor, 2
  br label %check
check:
  %moved = phi i64 [ %one, %loop ], [ %two, %second ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test"
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %moved, %end
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %i)
  ret i64 %i
done:
  ret i64 -1
}

; This one may step over it.
define i64 @overshoots(i64 %end, i64 %len) {
entry:
  %any = icmp ne i64 %end, 0
  br i1 %any, label %loop, label %done
loop:
  %cursor = phi i64 [ 0, %entry ], [ %moved, %latch ]
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %one = add nuw i64 %cursor, 1
  %p = getelementptr i8, ptr @out, i64 %cursor
  %byte = load i8, ptr %p
  %long = icmp slt i8 %byte, 0
  br i1 %long, label %second, label %check
second:
  %two = add nuw i64 %cursor, 2
  br label %check
check:
  %moved = phi i64 [ %one, %loop ], [ %two, %second ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "the loop has no count"
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %moved, %end
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %i)
  ret i64 %i
done:
  ret i64 -1
}
