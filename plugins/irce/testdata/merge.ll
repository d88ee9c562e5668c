; Several checks against one length.
target datalayout = "e-i64:64-n8:16:32:64"

@out = global [512 x i8] zeroinitializer
declare void @fail(i64) cold

; LLVM writes the second check as an equality.
; run: @pixel(i32 5, i64 5, i64 0)
; run: @pixel(i32 5, i64 6, i64 0)
; run: @pixel(i32 5, i64 7, i64 0)
; run: @pixel(i32 5, i64 8, i64 0)
define i64 @pixel(i32 %narrow, i64 %len, i64 %other) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %narrow, %entry ], [ %half, %blue ]
  %i = zext i32 %state to i64
  %first = icmp ult i64 %i, %len
  br i1 %first, label %red, label %bad ; want "does not step evenly" "merged 3 range checks"
red:
  store i8 1, ptr @out
  %j = add nuw i64 %i, 1
  %second = icmp ne i64 %j, %len
  br i1 %second, label %green, label %bad ; want "does not step evenly"
green:
  store i8 2, ptr @out
  %k = add nuw i64 %i, 2
  %third = icmp ult i64 %k, %len
  br i1 %third, label %blue, label %bad ; want "does not step evenly"
blue:
  %half = lshr i32 %state, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %k
bad:
  %where = phi i64 [ %i, %loop ], [ %j, %red ], [ %k, %green ]
  call void @fail(i64 %where)
  ret i64 -1
}

; These are against other lengths.
define i64 @lengths(i32 %narrow, i64 %len, i64 %other) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %narrow, %entry ], [ %half, %blue ]
  %i = zext i32 %state to i64
  %first = icmp ult i64 %i, %len
  br i1 %first, label %red, label %bad ; want "does not step evenly"
red:
  store i8 1, ptr @out
  %j = add nuw i64 %i, 1
  %second = icmp ult i64 %j, %other
  br i1 %second, label %green, label %bad ; want "does not step evenly"
green:
  store i8 2, ptr @out
  %k = add nuw i64 %i, 2
  %third = icmp slt i64 %k, %len
  br i1 %third, label %blue, label %bad ; want "does not step evenly"
blue:
  %half = lshr i32 %state, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %k
bad:
  %where = phi i64 [ %i, %loop ], [ %j, %red ], [ %k, %green ]
  call void @fail(i64 %where)
  ret i64 -1
}

; The copy would make it larger.
define i64 @small(i32 %narrow, i64 %len, i64 %other) optsize {
entry:
  br label %loop
loop:
  %state = phi i32 [ %narrow, %entry ], [ %half, %blue ]
  %i = zext i32 %state to i64
  %first = icmp ult i64 %i, %len
  br i1 %first, label %red, label %bad ; want "does not step evenly"
red:
  store i8 1, ptr @out
  %j = add nuw i64 %i, 1
  %second = icmp ne i64 %j, %len
  br i1 %second, label %green, label %bad ; want "does not step evenly"
green:
  store i8 2, ptr @out
  %k = add nuw i64 %i, 2
  %third = icmp ult i64 %k, %len
  br i1 %third, label %blue, label %bad ; want "does not step evenly"
blue:
  %half = lshr i32 %state, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %k
bad:
  %where = phi i64 [ %i, %loop ], [ %j, %red ], [ %k, %green ]
  call void @fail(i64 %where)
  ret i64 -1
}
