declare void @work()

define void @callee() !prof !0 {
  call void @work(), !prof !1
  ret void
}

; Of the callee's 100 runs, 30 are from here.
define void @caller(i1 %c) !prof !2 {
entry:
  br i1 %c, label %call, label %done, !prof !3
call:
  call void @callee()
  br label %done
done:
  ret void
}

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 100}
!2 = !{!"function_entry_count", i64 40}
!3 = !{!"branch_weights", i32 30, i32 10}
