target datalayout = "e-i64:64-n8:16:32:64"

@out = global [256 x i8] zeroinitializer

declare void @fail(i64) cold

; The plain case.
; run: @rising(i64 40, i64 40) == -1
; run: @rising(i64 41, i64 40) == 40
; run: @rising(i64 2, i64 1) == 1
; run: @rising(i64 40, i64 0) == 0
define i64 @rising(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; What indvars makes of it.
; run: @equality(i64 40, i64 40) == -1
; run: @equality(i64 41, i64 40) == 40
define i64 @equality(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ne i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; Counting down, with an index that may go below zero.
; run: @falling(i64 40, i64 40, i64 0) == -1
; run: @falling(i64 40, i64 39, i64 0) == 40
; run: @falling(i64 40, i64 40, i64 1) == 1
define i64 @falling(i64 %n, i64 %len, i64 %back) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %latch ]
  %before = add i64 %i, -1
  %x = sub i64 %before, %back
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, -1
  %more = icmp ugt i64 %i, 1
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; The product must not wrap round into range.
; run: @scaled(i64 40, i64 118, i64 3) == -1
; run: @scaled(i64 40, i64 117, i64 3) == 39
; run: @scaled(i64 33, i64 4611686018427387904, i64 576460752303423488) == 8
define i64 @scaled(i64 %n, i64 %len, i64 %k) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x = mul i64 %i, %k
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; An invariant step, which may be huge.
; run: @strided(i64 90, i64 88, i64 3) == -1
; run: @strided(i64 90, i64 87, i64 3) == 87
; run: @strided(i64 90, i64 1, i64 -1) == -1
define i64 @strided(i64 %n, i64 %len, i64 %k) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add nuw i64 %i, %k
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; The index is computed in 8 bits, and wraps.
; run: @narrow(i64 50, i64 250, i64 200) == -1
; run: @narrow(i64 60, i64 255, i64 200) == 55
; run: @narrow(i64 100, i64 256, i64 200) == -1
define i64 @narrow(i64 %n, i64 %len, i64 %k) {
entry:
  %k8 = trunc i64 %k to i8
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %i8 = trunc i64 %i to i8
  %x8 = add i8 %i8, %k8
  %x = zext i8 %x8 to i64
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; Addresses.
; run: @pointer(i64 40, i64 40) == -1
; run: @pointer(i64 41, i64 40) == 40
define i64 @pointer(i64 %n, i64 %len) {
entry:
  %end = getelementptr i8, ptr @out, i64 %len
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr @out, i64 %i
  %ok = icmp ult ptr %p, %end
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; No copy is needed.
; run: @proved(i64 40, i64 0) == -1
define i64 @proved(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check that cannot fail"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; Rust's 0..=n, whose counter stands still at the end.
; run: @inclusive(i64 40, i64 41) == -1
; run: @inclusive(i64 40, i64 40) == 40
define i64 @inclusive(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test in front of the loop"
latch:
  %below = icmp ult i64 %i, %n
  %step = zext i1 %below to i64
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add nuw i64 %i, %step
  %within = icmp ule i64 %next, %n
  %more = select i1 %below, i1 %within, i1 false
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}
