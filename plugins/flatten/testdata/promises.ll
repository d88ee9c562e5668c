target datalayout = "e-i64:64-n8:16:32:64"

@mine = thread_local global i32 0

declare ptr @llvm.threadlocal.address.p0(ptr)
declare void @suspend()

; Each iteration may run on another thread, and the estimate was of one row.
define void @coroutine() presplitcoroutine {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %p = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  store i32 1, ptr %p
  call void @suspend()
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, 1000
  br i1 %more, label %inner, label %end, !llvm.loop !0 ; want "flattened 2 loops into one"
end:
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, 3
  br i1 %rows, label %outer, label %done
done:
  ret void
}

; The older way to say that the iterations of one row are independent.
define void @parallel(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %x = load i32, ptr %p, !llvm.mem.parallel_loop_access !2
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, 1000
  br i1 %more, label %inner, label %end, !llvm.loop !2 ; want "marked parallel"
end:
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, 3
  br i1 %rows, label %outer, label %done
done:
  ret void
}

!2 = distinct !{!2}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.estimated_trip_count", i32 1000}
