@cell = global i32 5
@other = global i32 0

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite) nosync
declare void @mayStop() memory(inaccessiblemem: readwrite) nosync

; All of this is sure to run.
; run: @certain(ptr @cell, i32 2)
define void @certain(ptr %p, i32 %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p ; want "load hoisted"
  %q = udiv i32 %x, %d ; want "udiv hoisted"
  call void @use(i32 %q)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only what is harmless leaves a block that may be skipped, and it loses !noundef.
; run: @skipped(ptr null, i32 0, i1 false)
; run: @skipped(ptr @cell, i32 1, i1 true)
define void @skipped(ptr %p, i32 %d, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %g = load i32, ptr @cell, !noundef !{} ; want "load hoisted"
  %x = load i32, ptr %p ; want "its address may be invalid"
  %q = udiv i32 %g, %d
  call void @use(i32 %q)
  call void @use(i32 %x)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The call may never return.
define void @afterCall(i32 %n, i32 %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @mayStop()
  %q = udiv i32 %n, %d
  call void @use(i32 %q)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The store may hit what is loaded.
; run: @clobbered(ptr @cell, ptr @cell)
define void @clobbered(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p ; want "may write what it reads"
  call void @use(i32 %x)
  %at = getelementptr i8, ptr %q, i32 %i
  store i8 9, ptr %at
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each volatile load counts.
define void @volatile(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load volatile i32, ptr %p
  call void @use(i32 %x)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @lastUsed() nounwind willreturn memory(inaccessiblemem: read)

; What only calls can reach changes all the same.
define void @hiddenState(i1 %c) {
entry:
  br label %loop
loop:
  %x = call i32 @lastUsed()
  call void @use(i32 %x)
  br i1 %c, label %loop, label %done
done:
  ret void
}
