; Each function has a dependence that is lost if one premise of the analysis goes unchecked.
; options: no-pairs

; The offset is loaded from one place, which the loop changes: every store goes to one cell.
; MUST-DEPEND: reloaded 1 1
define void @reloaded(ptr noalias %a, ptr noalias %slot) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = load i64, ptr %slot
  %k = add nsw i64 %i, %offset
  %p = getelementptr inbounds i8, ptr %a, i64 %k
  store i8 0, ptr %p
  %less = add nsw i64 %offset, -1
  store i64 %less, ptr %slot
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The store skips the iterations in which its index is far away, so inbounds does not keep that from wrapping.
; MUST-DEPEND: unsteady 0 0
define void @unsteady(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %turn = and i64 %i, 3
  %near = icmp eq i64 %turn, 0
  br i1 %near, label %then, label %latch
then:
  %k = shl i64 %i, 62
  %p = getelementptr inbounds i8, ptr %a, i64 %k
  store i8 0, ptr %p
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An exit that can be passed by does not bound the counter.
; MUST-DEPEND: bypassed 0 1
define void @bypassed(ptr %a, i1 %check) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %q = getelementptr inbounds i8, ptr %p, i64 5
  %v = load i8, ptr %q
  br i1 %check, label %test, label %latch
test:
  %early = icmp slt i64 %i, 2
  br i1 %early, label %latch, label %done
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The pointer moves only if the store does not run.
; MUST-DEPEND: standing 0 0
define void @standing(ptr %a, i64 %n) {
entry:
  %moves = icmp sgt i64 %n, 0
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = phi ptr [ %a, %entry ], [ %merged, %latch ]
  br i1 %moves, label %move, label %stay
move:
  %moved = getelementptr inbounds i8, ptr %p, i64 1
  br label %latch
stay:
  store i8 0, ptr %p
  br label %latch
latch:
  %merged = phi ptr [ %moved, %move ], [ %p, %stay ]
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With n at 254, the counter steps over its bound and comes round again.
; MUST-DEPEND: overshoots 0 1
define void @overshoots(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %c = phi i8 [ 250, %entry ], [ %next, %loop ]
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  store i8 0, ptr %p
  %q = getelementptr inbounds i8, ptr %p, i64 10
  %v = load i8, ptr %q
  %p.next = getelementptr inbounds i8, ptr %p, i64 1
  %next = add i8 %c, 3
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A loop with two exits need not reach the last iteration that either allows.
; MUST-DEPEND: leaves_early 0 1
define void @leaves_early(ptr %a, i1 %stay) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %stay, label %latch, label %done
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %v = load i8, ptr %a
  ret void
}
