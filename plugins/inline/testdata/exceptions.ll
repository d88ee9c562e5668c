; run: auto

@mine = external constant ptr
@theirs = external constant ptr

declare i32 @work(i32)
declare void @safe() nounwind
declare void @tidy(i32) nounwind
declare i32 @__gxx_personality_v0(...)

define i32 @cleans(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  call void @safe()
  %a = call i32 @work(i32 %x)
  %b = invoke i32 @work(i32 %a) to label %done unwind label %pad
done:
  ret i32 %b
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @mine
  call void @tidy(i32 %a)
  resume { ptr, i32 } %e
}

define i32 @catches(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %a = invoke i32 @cleans(i32 %x) to label %again unwind label %pad
again:
  %b = invoke i32 @cleans(i32 %a) to label %done unwind label %pad
done:
  %r = phi i32 [ %b, %again ], [ %stage, %pad ]
  ret i32 %r
pad:
  %stage = phi i32 [ -1, %entry ], [ %a, %again ]
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
}

define i32 @takes_personality(i32 %x) {
  %r = call i32 @cleans(i32 %x)
  ret i32 %r
}

define i32 @quiet(i32 %x) {
  ret i32 %x
}

define i32 @loses_pad(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %a = invoke i32 @quiet(i32 %x) to label %done unwind label %pad
done:
  ret i32 %a
pad:
  %e = landingpad { ptr, i32 } catch ptr @theirs
  ret i32 0
}
