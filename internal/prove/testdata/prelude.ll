target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@g = global i32 0
@h = global i32 0
@weak = extern_weak global i32
@table = constant [4 x i16] [i16 3, i16 1, i16 4, i16 1]
@type = external constant ptr

declare i32 @next()
declare void @use(i32)
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @tick() nounwind willreturn
declare void @quiet() nounwind
declare void @fail() noreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @safe(i32) memory(none) nounwind willreturn speculatable
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare i32 @look() memory(read) nounwind willreturn
declare void @fill(ptr) memory(argmem: write) nounwind willreturn nosync nofree
declare void @wait(ptr) memory(argmem: readwrite) nounwind willreturn
declare i32 @personality(...)

declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.uadd.sat.i32(i32, i32)
declare i16 @llvm.bswap.i16(i16)
declare {i32, i1} @llvm.uadd.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.smul.with.overflow.i32(i32, i32)
declare float @llvm.fabs.f32(float)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.minnum.f32(float, float)

!0 = !{}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3}
!3 = !{!"root"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
