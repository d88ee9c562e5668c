declare void @work()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @spin(i32) memory(none) nounwind
declare void @keep(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

; run: @chain(i32 0, ptr null) == undefined
define i32 @chain(i32 %x, ptr %p) {
  %loaded = load i32, ptr %p
  %quotient = sdiv i32 %loaded, %x
  %unused = call i32 @pure(i32 %quotient)
  ret i32 %x
}

define void @effects(i32 %x, ptr %p) {
  %volatile = load volatile i32, ptr %p
  %ordered = load atomic i32, ptr %p acquire, align 4
  %endless = call i32 @spin(i32 %x)
  ret void
}

; run: @cycle(i1 false)
define void @cycle(i1 %again) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  call void @work()
  br i1 %again, label %loop, label %exit

exit:
  ret void
}

; Markers alone do not keep a slot, but a slot keeps its markers.
define void @slots() {
  %idle = alloca i32
  %used = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %idle)
  call void @llvm.lifetime.start.p0(i64 4, ptr %used)
  call void @keep(ptr %used)
  call void @llvm.lifetime.end.p0(i64 4, ptr %used)
  call void @llvm.lifetime.end.p0(i64 4, ptr %idle)
  ret void
}
