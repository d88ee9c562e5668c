@cell = global i32 5
@other = global i32 0

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite) nosync
declare void @mayStop() memory(inaccessiblemem: readwrite) nosync

; The store is sure to run.
; run: @always(ptr @cell)
define void @always(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr %p ; want "kept in a register"
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A store that the program does not make could race with another thread.
define void @shared(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %x = load i32, ptr @cell ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr @cell ; want "could be noticed"
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No other thread knows of a stack slot.
; run: @private(i1 true)
; run: @private(i1 false)
define void @private(i1 %c) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %x = load i32, ptr %slot ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr %slot ; want "kept in a register"
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %slot
  call void @use(i32 %r)
  ret void
}

; The pointer may be null when the store is skipped.
; run: @invalid(ptr null, i1 false)
define void @invalid(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %x = load i32, ptr %p ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr %p ; want "address may be invalid"
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The other load may read the same cell.
; run: @aliased(ptr @cell, ptr @cell)
define void @aliased(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr %p ; want "something else"
  %z = load i32, ptr %q ; want "may write what it reads"
  call void @use(i32 %z)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The caller may catch an exception and look.
define void @unwinds(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p ; want "may write what it reads"
  %y = add i32 %x, %i
  store i32 %y, ptr %p ; want "may unwind"
  call void @mayStop()
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @__gxx_personality_v0(...)
@type = external constant ptr

; An exception of another type passes over the pad, and over a store that is put there.
define void @uncaught(ptr %p) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  store i32 1, ptr %p ; want "may unwind"
  invoke void @mayStop() willreturn to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  ret void
}

define void @caught(ptr %p) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  store i32 1, ptr %p ; want "kept in a register"
  invoke void @mayStop() willreturn to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @type catch ptr null
  ret void
}

declare void @anything() nounwind

; The callee cannot read *p, but may longjmp to a caller that does.
define void @longJump(ptr noalias %p, i1 %c) {
entry:
  br label %loop
loop:
  store i32 1, ptr %p ; want "longjmp"
  call void @anything()
  br i1 %c, label %loop, label %done
done:
  ret void
}

; The types of a union's members keep them apart only if both are used.
; run: @union(i1 false, i64 0) == 7
define i16 @union(i1 %c, i64 %k) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %word, label %half
word:
  store i32 5, ptr %slot, !tbaa !90 ; want "something else"
  br label %latch
half:
  %p = getelementptr i16, ptr %slot, i64 %i
  store i16 7, ptr %p, !tbaa !91
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  %r = load i16, ptr %slot
  ret i16 %r
}

!90 = !{!92, !92, i64 0}
!91 = !{!93, !93, i64 0}
!92 = !{!"int", !94, i64 0}
!93 = !{!"short", !94, i64 0}
!94 = !{!"types"}
