; Invokes, landing pads and funclets.
; options: sink-common-insts

declare void @work()
declare void @quiet() nounwind
declare void @note(i32) nounwind
declare void @throw(i32) noreturn
declare void @raise(i32) noreturn
declare void @llvm.lifetime.end.p0(ptr)
declare i32 @__gxx_personality_v0(...)
declare i32 @__C_specific_handler(...)
declare i32 @ProcessCLRException(...)
declare i32 @__CxxFrameHandler3(...)

@type = constant i8 0

; fires: invoke-to-call
define void @nounwind_callee() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @quiet() to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @work()
  resume { ptr, i32 } %e
}

; declines: invoke-to-call
define void @hardware_faults() personality ptr @__C_specific_handler {
entry:
  invoke void @quiet() to label %out unwind label %pad
out:
  ret void
pad:
  %p = cleanuppad within none []
  call void @quiet() [ "funclet"(token %p) ]
  cleanupret from %p unwind to caller
}

; fires: noreturn-call
define void @noreturn_callee() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throw(i32 1) to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; fires: resuming-pad
define void @only_resumes() personality ptr @__gxx_personality_v0 {
entry:
  %slot = alloca i32
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @llvm.lifetime.end.p0(ptr %slot)
  resume { ptr, i32 } %e
}

; declines: resuming-pad
define void @cleans_up() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; fires: resuming-pad
define void @shared_resume() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %out unwind label %other
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
other:
  %f = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %f
}

; fires: edge-to-unreachable
define void @unreachable_pad() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
}

; fires: identical-block
define void @twin_pads() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %out unwind label %other
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %handle
other:
  %f = landingpad { ptr, i32 } cleanup
  br label %handle
handle:
  call void @quiet()
  ret void
}

; declines: identical-block
define void @different_pads() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %out unwind label %other
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %handle
other:
  %f = landingpad { ptr, i32 } catch ptr @type
  br label %handle
handle:
  call void @quiet()
  ret void
}

; fires: merged-invoke
define void @two_throws(i1 %c) optsize personality ptr @__gxx_personality_v0 {
entry:
  br i1 %c, label %left, label %right
left:
  invoke void @throw(i32 1) to label %never unwind label %pad
right:
  invoke void @throw(i32 2) to label %neither unwind label %pad
never:
  unreachable
neither:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; declines: merged-invoke
define void @two_callees(i1 %c) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %c, label %left, label %right
left:
  invoke void @throw(i32 1) to label %never unwind label %pad
right:
  invoke void @raise(i32 1) to label %neither unwind label %pad
never:
  unreachable
neither:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; declines: merged-invoke
define void @nomerge_throws(i1 %c) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %c, label %left, label %right
left:
  invoke void @throw(i32 1) nomerge to label %never unwind label %pad
right:
  invoke void @throw(i32 2) nomerge to label %neither unwind label %pad
never:
  unreachable
neither:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; fires: repeated-handler
define void @same_handlers() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %s = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %s [ptr @type, i32 0, ptr null]
  catchret from %a to label %out
second:
  %b = catchpad within %s [ptr @type, i32 0, ptr null]
  call void @quiet() [ "funclet"(token %b) ]
  catchret from %b to label %out
}

; declines: repeated-handler
define void @different_handlers() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %s = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %s [ptr @type, i32 0, ptr null]
  catchret from %a to label %out
second:
  %b = catchpad within %s [ptr null, i32 0, ptr null]
  call void @quiet() [ "funclet"(token %b) ]
  catchret from %b to label %out
}

; fires: edge-to-unreachable
define void @unreachable_handler() personality ptr @ProcessCLRException {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %s = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %s [ptr @type, i32 0, ptr null]
  catchret from %a to label %out
second:
  %b = catchpad within %s [ptr null, i32 0, ptr null]
  unreachable
}

; declines: edge-to-unreachable
define void @handler_may_construct() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %s = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %s [ptr @type, i32 0, ptr null]
  catchret from %a to label %out
second:
  %b = catchpad within %s [ptr null, i32 0, ptr null]
  unreachable
}

; fires: edge-to-unreachable
define void @only_handler_unreachable() personality ptr @ProcessCLRException {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %a = catchpad within %s [ptr null, i32 0, ptr null]
  unreachable
}

; fires: empty-cleanup
define void @empty_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %p = cleanuppad within none []
  cleanupret from %p unwind to caller
}

; declines: empty-cleanup
define void @busy_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %p = cleanuppad within none []
  call void @quiet() [ "funclet"(token %p) ]
  cleanupret from %p unwind to caller
}

; fires: empty-cleanup
define void @cleanup_with_phi() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %state = phi i32 [ 1, %entry ], [ 2, %next ]
  %p = cleanuppad within none []
  cleanupret from %p unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %a = catchpad within %s [ptr null, i32 0, ptr null]
  call void @note(i32 %state) [ "funclet"(token %a) ]
  catchret from %a to label %out
}

; fires: merged-cleanup
define void @two_cleanups() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %out unwind label %pad
out:
  ret void
pad:
  %p = cleanuppad within none []
  call void @quiet() [ "funclet"(token %p) ]
  cleanupret from %p unwind label %other
other:
  %o = cleanuppad within none []
  call void @quiet() [ "funclet"(token %o) ]
  cleanupret from %o unwind to caller
}

; declines: merged-cleanup
define void @shared_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %out unwind label %other
out:
  ret void
pad:
  %p = cleanuppad within none []
  call void @quiet() [ "funclet"(token %p) ]
  cleanupret from %p unwind label %other
other:
  %o = cleanuppad within none []
  call void @quiet() [ "funclet"(token %o) ]
  cleanupret from %o unwind to caller
}
