; ModuleID = 'pixels.c'
source_filename = "pixels.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@front = internal global [1800 x i32] zeroinitializer, align 16
@back = internal global [1800 x i32] zeroinitializer, align 16
@.str = private unnamed_addr constant [6 x i8] c"%08x\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %i = alloca i32, align 4
  %hash = alloca i32, align 4
  %frame = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %i) #3
  store i32 0, ptr %i, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 1800
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %i, align 4, !tbaa !4
  %mul = mul nsw i32 %1, 7
  %and = and i32 %mul, 255
  %2 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom = sext i32 %2 to i64
  %arrayidx = getelementptr inbounds [1800 x i32], ptr @front, i64 0, i64 %idxprom
  store i32 %and, ptr %arrayidx, align 4, !tbaa !4
  %3 = load i32, ptr %i, align 4, !tbaa !4
  %4 = load i32, ptr %i, align 4, !tbaa !4
  %mul1 = mul nsw i32 %3, %4
  %and2 = and i32 %mul1, 255
  %5 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom3 = sext i32 %5 to i64
  %arrayidx4 = getelementptr inbounds [1800 x i32], ptr @back, i64 0, i64 %idxprom3
  store i32 %and2, ptr %arrayidx4, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !tbaa !4
  %inc = add nsw i32 %6, 1
  store i32 %inc, ptr %i, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond.cleanup
  call void @llvm.lifetime.start.p0(ptr %hash) #3
  store i32 0, ptr %hash, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %frame) #3
  store i32 0, ptr %frame, align 4, !tbaa !4
  br label %for.cond5

for.cond5:                                        ; preds = %for.inc9, %for.end
  %7 = load i32, ptr %frame, align 4, !tbaa !4
  %cmp6 = icmp slt i32 %7, 10
  br i1 %cmp6, label %for.body8, label %for.cond.cleanup7

for.cond.cleanup7:                                ; preds = %for.cond5
  call void @llvm.lifetime.end.p0(ptr %frame) #3
  br label %for.end11

for.body8:                                        ; preds = %for.cond5
  call void @blend(ptr noundef @front, ptr noundef @back, i32 noundef 600, i32 noundef 3)
  call void @invert(ptr noundef @back, i32 noundef 600, i32 noundef 3)
  %call = call i32 @digest(ptr noundef @front, i32 noundef 600, i32 noundef 3)
  %8 = load i32, ptr %hash, align 4, !tbaa !4
  %add = add i32 %8, %call
  store i32 %add, ptr %hash, align 4, !tbaa !4
  br label %for.inc9

for.inc9:                                         ; preds = %for.body8
  %9 = load i32, ptr %frame, align 4, !tbaa !4
  %inc10 = add nsw i32 %9, 1
  store i32 %inc10, ptr %frame, align 4, !tbaa !4
  br label %for.cond5, !llvm.loop !10

for.end11:                                        ; preds = %for.cond.cleanup7
  %10 = load i32, ptr %hash, align 4, !tbaa !4
  %call12 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %10)
  call void @llvm.lifetime.end.p0(ptr %hash) #3
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal void @blend(ptr noundef %to, ptr noundef %from, i32 noundef %pixels, i32 noundef %channels) #0 {
entry:
  %to.addr = alloca ptr, align 8
  %from.addr = alloca ptr, align 8
  %pixels.addr = alloca i32, align 4
  %channels.addr = alloca i32, align 4
  %p = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %c = alloca i32, align 4
  store ptr %to, ptr %to.addr, align 8, !tbaa !11
  store ptr %from, ptr %from.addr, align 8, !tbaa !11
  store i32 %pixels, ptr %pixels.addr, align 4, !tbaa !4
  store i32 %channels, ptr %channels.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %p) #3
  store i32 0, ptr %p, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc14, %entry
  %0 = load i32, ptr %p, align 4, !tbaa !4
  %1 = load i32, ptr %pixels.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %p) #3
  br label %for.end16

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %c) #3
  store i32 0, ptr %c, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %c, align 4, !tbaa !4
  %3 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %2, %3
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %c) #3
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %4 = load ptr, ptr %to.addr, align 8, !tbaa !11
  %5 = load i32, ptr %p, align 4, !tbaa !4
  %6 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %mul = mul nsw i32 %5, %6
  %7 = load i32, ptr %c, align 4, !tbaa !4
  %add = add nsw i32 %mul, %7
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %idxprom
  %8 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %9 = load ptr, ptr %from.addr, align 8, !tbaa !11
  %10 = load i32, ptr %p, align 4, !tbaa !4
  %11 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %mul5 = mul nsw i32 %10, %11
  %12 = load i32, ptr %c, align 4, !tbaa !4
  %add6 = add nsw i32 %mul5, %12
  %idxprom7 = sext i32 %add6 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %9, i64 %idxprom7
  %13 = load i32, ptr %arrayidx8, align 4, !tbaa !4
  %add9 = add nsw i32 %8, %13
  %shr = ashr i32 %add9, 1
  %14 = load ptr, ptr %to.addr, align 8, !tbaa !11
  %15 = load i32, ptr %p, align 4, !tbaa !4
  %16 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %mul10 = mul nsw i32 %15, %16
  %17 = load i32, ptr %c, align 4, !tbaa !4
  %add11 = add nsw i32 %mul10, %17
  %idxprom12 = sext i32 %add11 to i64
  %arrayidx13 = getelementptr inbounds i32, ptr %14, i64 %idxprom12
  store i32 %shr, ptr %arrayidx13, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body4
  %18 = load i32, ptr %c, align 4, !tbaa !4
  %inc = add nsw i32 %18, 1
  store i32 %inc, ptr %c, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !14

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc14

for.inc14:                                        ; preds = %for.end
  %19 = load i32, ptr %p, align 4, !tbaa !4
  %inc15 = add nsw i32 %19, 1
  store i32 %inc15, ptr %p, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !15

for.end16:                                        ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @invert(ptr noundef %image, i32 noundef %pixels, i32 noundef %channels) #0 {
entry:
  %image.addr = alloca ptr, align 8
  %pixels.addr = alloca i32, align 4
  %channels.addr = alloca i32, align 4
  %p = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %c = alloca i32, align 4
  store ptr %image, ptr %image.addr, align 8, !tbaa !11
  store i32 %pixels, ptr %pixels.addr, align 4, !tbaa !4
  store i32 %channels, ptr %channels.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %p) #3
  store i32 0, ptr %p, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc5, %entry
  %0 = load i32, ptr %p, align 4, !tbaa !4
  %1 = load i32, ptr %pixels.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %p) #3
  br label %for.end7

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %c) #3
  store i32 0, ptr %c, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %c, align 4, !tbaa !4
  %3 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %2, %3
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %c) #3
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %4 = load ptr, ptr %image.addr, align 8, !tbaa !11
  %5 = load i32, ptr %p, align 4, !tbaa !4
  %6 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %mul = mul nsw i32 %5, %6
  %7 = load i32, ptr %c, align 4, !tbaa !4
  %add = add nsw i32 %mul, %7
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %idxprom
  %8 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %xor = xor i32 %8, 255
  store i32 %xor, ptr %arrayidx, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body4
  %9 = load i32, ptr %c, align 4, !tbaa !4
  %inc = add nsw i32 %9, 1
  store i32 %inc, ptr %c, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !16

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc5

for.inc5:                                         ; preds = %for.end
  %10 = load i32, ptr %p, align 4, !tbaa !4
  %inc6 = add nsw i32 %10, 1
  store i32 %inc6, ptr %p, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !17

for.end7:                                         ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: nounwind uwtable
define internal i32 @digest(ptr noundef %image, i32 noundef %pixels, i32 noundef %channels) #0 {
entry:
  %image.addr = alloca ptr, align 8
  %pixels.addr = alloca i32, align 4
  %channels.addr = alloca i32, align 4
  %hash = alloca i32, align 4
  %p = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %c = alloca i32, align 4
  store ptr %image, ptr %image.addr, align 8, !tbaa !11
  store i32 %pixels, ptr %pixels.addr, align 4, !tbaa !4
  store i32 %channels, ptr %channels.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %hash) #3
  store i32 0, ptr %hash, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %p) #3
  store i32 0, ptr %p, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc7, %entry
  %0 = load i32, ptr %p, align 4, !tbaa !4
  %1 = load i32, ptr %pixels.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %p) #3
  br label %for.end9

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %c) #3
  store i32 0, ptr %c, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %c, align 4, !tbaa !4
  %3 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %2, %3
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %c) #3
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %4 = load i32, ptr %hash, align 4, !tbaa !4
  %mul = mul i32 %4, 33
  %5 = load ptr, ptr %image.addr, align 8, !tbaa !11
  %6 = load i32, ptr %p, align 4, !tbaa !4
  %7 = load i32, ptr %channels.addr, align 4, !tbaa !4
  %mul5 = mul nsw i32 %6, %7
  %8 = load i32, ptr %c, align 4, !tbaa !4
  %add = add nsw i32 %mul5, %8
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %5, i64 %idxprom
  %9 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %add6 = add i32 %mul, %9
  store i32 %add6, ptr %hash, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body4
  %10 = load i32, ptr %c, align 4, !tbaa !4
  %inc = add nsw i32 %10, 1
  store i32 %inc, ptr %c, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !18

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc7

for.inc7:                                         ; preds = %for.end
  %11 = load i32, ptr %p, align 4, !tbaa !4
  %inc8 = add nsw i32 %11, 1
  store i32 %inc8, ptr %p, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !19

for.end9:                                         ; preds = %for.cond.cleanup
  %12 = load i32, ptr %hash, align 4, !tbaa !4
  store i32 1, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %hash) #3
  ret i32 %12
}

declare i32 @printf(ptr noundef, ...) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = distinct !{!10, !9}
!11 = !{!12, !12, i64 0}
!12 = !{!"p1 int", !13, i64 0}
!13 = !{!"any pointer", !6, i64 0}
!14 = distinct !{!14, !9}
!15 = distinct !{!15, !9}
!16 = distinct !{!16, !9}
!17 = distinct !{!17, !9}
!18 = distinct !{!18, !9}
!19 = distinct !{!19, !9}
