target datalayout = "e-i64:64-n8:16:32:64"

@out = global [256 x i8] zeroinitializer

declare void @fail(i64) cold
declare void @meet()

; The length may change.
define i64 @loaded(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %now = load i64, ptr @out
  %ok = icmp ult i64 %i, %now
  br i1 %ok, label %latch, label %bad ; want "read from memory"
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

; The index is not linear.
define i64 @squared(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x = mul i64 %i, %i
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %latch, label %bad ; want "does not step evenly"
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

; Dividing in front of the loop could trap.
define i64 @divided(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %part = udiv i64 %len, %n
  %ok = icmp ult i64 %i, %part
  br i1 %ok, label %latch, label %bad ; want "does not step evenly"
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

; This one is for unswitching.
define i64 @invariant(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %n, %len
  br i1 %ok, label %latch, label %bad ; want "the same in every iteration"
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

; No run of iterations passes.
define i64 @equal(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp eq i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "one value only"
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

; Too wide.
define i64 @wide(i64 %n, i64 %len) {
entry:
  %far = zext i64 %len to i128
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x = zext i64 %i to i128
  %ok = icmp ult i128 %x, %far
  br i1 %ok, label %latch, label %bad ; want "up to 64 bits"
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

; The program always fails.
define i64 @doomed(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ugt i64 %i, 500
  br i1 %ok, label %latch, label %bad ; want "no run of iterations"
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

; One test would only take the place of another.
define i64 @uncounted(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "has no count"
latch:
  %byte = load i8, ptr @out
  %wide = zext i8 %byte to i64
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i64 %wide, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; One iteration.
define i64 @short(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x = add i64 %i, %n
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %latch, label %bad ; want "runs only 1.0 times"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; The profile says that the loop is short.
define i64 @profiled(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "runs only 3.0 times"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !prof !0
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; Threads must meet at one and the same call.
define i64 @convergent(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "must not be copied"
latch:
  call void @meet() convergent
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

; Likewise.
define i64 @unique(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "must not be copied"
latch:
  call void @meet() noduplicate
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

; Size matters more.
define i64 @small(i64 %n, i64 %len) optsize {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "optimised for size"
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

; An earlier run made this loop.
define i64 @copy(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "itself a copy"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !loop_constrainer.loop.clone !{}
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

!0 = !{!"branch_weights", i32 2, i32 1}
