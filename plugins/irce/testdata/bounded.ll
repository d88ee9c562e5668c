; Indices that hold bounded data.
target datalayout = "e-i64:64-n8:16:32:64"

@keys = global [8 x i8] c"\01\FF\07\80\0F\10\3F\00"
@out = global [512 x i8] zeroinitializer
declare void @fail(i64) cold

@table = constant [4 x i8] c"\03\0F\00\09"

; The mask bounds the index.
; run: @masked(i64 20, i64 64, i64 0)
; run: @masked(i64 20, i64 64, i64 48)
; run: @masked(i64 20, i64 64, i64 49)
; run: @masked(i64 20, i64 64, i64 -1)
define i64 @masked(i64 %n, i64 %len, i64 %skip) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %low = and i64 %i, 7
  %p = getelementptr i8, ptr @keys, i64 %low
  %key = load i8, ptr %p
  %wide = zext i8 %key to i64
  %datum = and i64 %wide, 15
  %index = add i64 %datum, %skip
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test"
latch:
  %at = getelementptr i8, ptr @out, i64 %index
  store i8 %key, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %index)
  ret i64 %i
done:
  ret i64 -1
}

; So does the largest entry of a constant table.
; run: @tabled(i64 20, i64 64, i64 0)
; run: @tabled(i64 20, i64 64, i64 48)
; run: @tabled(i64 20, i64 64, i64 49)
; run: @tabled(i64 20, i64 64, i64 -1)
define i64 @tabled(i64 %n, i64 %len, i64 %skip) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %low = and i64 %i, 7
  %p = getelementptr i8, ptr @keys, i64 %low
  %key = load i8, ptr %p
  %two = and i64 %i, 3
  %entry.at = getelementptr i8, ptr @table, i64 %two
  %small = load i8, ptr %entry.at
  %datum = zext i8 %small to i64
  %index = add i64 %datum, %skip
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test"
latch:
  %at = getelementptr i8, ptr @out, i64 %index
  store i8 %key, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %index)
  ret i64 %i
done:
  ret i64 -1
}

; A whole word may be anything.
define i64 @unbounded(i64 %n, i64 %len, i64 %skip) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %low = and i64 %i, 7
  %p = getelementptr i8, ptr @keys, i64 %low
  %key = load i8, ptr %p
  %datum = load i64, ptr @keys, align 1
  %index = add i64 %datum, %skip
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %latch, label %bad ; want "read from memory"
latch:
  %at = getelementptr i8, ptr @out, i64 %index
  store i8 %key, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %index)
  ret i64 %i
done:
  ret i64 -1
}

; Nothing bounds the counter of a search.
define i64 @search(i64 %n, i64 %len, i64 %skip) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %low = and i64 %i, 7
  %p = getelementptr i8, ptr @keys, i64 %low
  %key = load i8, ptr %p
  %index = add i64 %i, %skip
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %latch, label %bad
latch:
  %at = getelementptr i8, ptr @out, i64 %index
  store i8 %key, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i8 %key, 0
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 %index)
  ret i64 %i
done:
  ret i64 -1
}
