; Calls that a code generator may drop or turn into jumps. Without the alloca, 11 instructions run.
define i32 @pure(i32 %x) #0 {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @forward(i32 %x) {
  %y = musttail call i32 @pure(i32 %x)
  ret i32 %y
}

define i32 @main() {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  %unused = call i32 @pure(i32 1)
  %zero = call i32 @forward(i32 -1)
  br label %done

done:
  %status = phi i32 [ %zero, %entry ]
  call void @llvm.assume(i1 true)
  %least = call i32 @llvm.smin.i32(i32 %status, i32 5)
  ret i32 %least
}

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.assume(i1)
declare i32 @llvm.smin.i32(i32, i32)

attributes #0 = { nounwind willreturn memory(none) }
