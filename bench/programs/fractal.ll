; ModuleID = 'fractal.c'
source_filename = "fractal.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %line = alloca [65 x i8], align 16
  %row = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %column = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %line) #4
  call void @llvm.memset.p0.i64(ptr align 16 %line, i8 0, i64 65, i1 false)
  call void @llvm.lifetime.start.p0(ptr %row) #4
  store i32 0, ptr %row, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc10, %entry
  %0 = load i32, ptr %row, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 24
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %row) #4
  br label %for.end12

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %column) #4
  store i32 0, ptr %column, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %column, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %1, 64
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %column) #4
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load i32, ptr %column, align 4, !tbaa !4
  %conv = sitofp i32 %2 to double
  %div = fdiv double %conv, 2.400000e+01
  %sub = fsub double %div, 2.000000e+00
  %3 = load i32, ptr %row, align 4, !tbaa !4
  %conv5 = sitofp i32 %3 to double
  %div6 = fdiv double %conv5, 1.000000e+01
  %sub7 = fsub double %div6, 1.200000e+00
  %call = call i32 @escape(double noundef %sub, double noundef %sub7)
  %call8 = call signext i8 @shade(i32 noundef %call)
  %4 = load i32, ptr %column, align 4, !tbaa !4
  %idxprom = sext i32 %4 to i64
  %arrayidx = getelementptr inbounds [65 x i8], ptr %line, i64 0, i64 %idxprom
  store i8 %call8, ptr %arrayidx, align 1, !tbaa !8
  br label %for.inc

for.inc:                                          ; preds = %for.body4
  %5 = load i32, ptr %column, align 4, !tbaa !4
  %inc = add nsw i32 %5, 1
  store i32 %inc, ptr %column, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !9

for.end:                                          ; preds = %for.cond.cleanup3
  %arraydecay = getelementptr inbounds [65 x i8], ptr %line, i64 0, i64 0
  %call9 = call i32 @puts(ptr noundef %arraydecay)
  br label %for.inc10

for.inc10:                                        ; preds = %for.end
  %6 = load i32, ptr %row, align 4, !tbaa !4
  %inc11 = add nsw i32 %6, 1
  store i32 %inc11, ptr %row, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !11

for.end12:                                        ; preds = %for.cond.cleanup
  store i32 0, ptr %retval, align 4
  store i32 1, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %line) #4
  %7 = load i32, ptr %retval, align 4
  ret i32 %7
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: nounwind uwtable
define internal signext i8 @shade(i32 noundef %steps) #0 {
entry:
  %retval = alloca i8, align 1
  %steps.addr = alloca i32, align 4
  store i32 %steps, ptr %steps.addr, align 4, !tbaa !4
  %0 = load i32, ptr %steps.addr, align 4, !tbaa !4
  %cmp = icmp eq i32 %0, 100
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  store i8 35, ptr %retval, align 1
  br label %return

if.end:                                           ; preds = %entry
  %1 = load i32, ptr %steps.addr, align 4, !tbaa !4
  %cmp1 = icmp sgt i32 %1, 12
  br i1 %cmp1, label %if.then2, label %if.end3

if.then2:                                         ; preds = %if.end
  store i8 43, ptr %retval, align 1
  br label %return

if.end3:                                          ; preds = %if.end
  %2 = load i32, ptr %steps.addr, align 4, !tbaa !4
  %cmp4 = icmp sgt i32 %2, 5
  br i1 %cmp4, label %if.then5, label %if.end6

if.then5:                                         ; preds = %if.end3
  store i8 46, ptr %retval, align 1
  br label %return

if.end6:                                          ; preds = %if.end3
  store i8 32, ptr %retval, align 1
  br label %return

return:                                           ; preds = %if.end6, %if.then5, %if.then2, %if.then
  %3 = load i8, ptr %retval, align 1
  ret i8 %3
}

; Function Attrs: nounwind uwtable
define internal i32 @escape(double noundef %re, double noundef %im) #0 {
entry:
  %re.addr = alloca double, align 8
  %im.addr = alloca double, align 8
  %x = alloca double, align 8
  %y = alloca double, align 8
  %steps = alloca i32, align 4
  %next = alloca double, align 8
  store double %re, ptr %re.addr, align 8, !tbaa !12
  store double %im, ptr %im.addr, align 8, !tbaa !12
  call void @llvm.lifetime.start.p0(ptr %x) #4
  store double 0.000000e+00, ptr %x, align 8, !tbaa !12
  call void @llvm.lifetime.start.p0(ptr %y) #4
  store double 0.000000e+00, ptr %y, align 8, !tbaa !12
  call void @llvm.lifetime.start.p0(ptr %steps) #4
  store i32 0, ptr %steps, align 4, !tbaa !4
  br label %while.cond

while.cond:                                       ; preds = %while.body, %entry
  %0 = load i32, ptr %steps, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 100
  br i1 %cmp, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %while.cond
  %1 = load double, ptr %x, align 8, !tbaa !12
  %2 = load double, ptr %x, align 8, !tbaa !12
  %mul = fmul double %1, %2
  %3 = load double, ptr %y, align 8, !tbaa !12
  %4 = load double, ptr %y, align 8, !tbaa !12
  %mul1 = fmul double %3, %4
  %add = fadd double %mul, %mul1
  %cmp2 = fcmp ole double %add, 4.000000e+00
  br label %land.end

land.end:                                         ; preds = %land.rhs, %while.cond
  %5 = phi i1 [ false, %while.cond ], [ %cmp2, %land.rhs ]
  br i1 %5, label %while.body, label %while.end

while.body:                                       ; preds = %land.end
  call void @llvm.lifetime.start.p0(ptr %next) #4
  %6 = load double, ptr %x, align 8, !tbaa !12
  %7 = load double, ptr %x, align 8, !tbaa !12
  %mul3 = fmul double %6, %7
  %8 = load double, ptr %y, align 8, !tbaa !12
  %9 = load double, ptr %y, align 8, !tbaa !12
  %mul4 = fmul double %8, %9
  %sub = fsub double %mul3, %mul4
  %10 = load double, ptr %re.addr, align 8, !tbaa !12
  %add5 = fadd double %sub, %10
  store double %add5, ptr %next, align 8, !tbaa !12
  %11 = load double, ptr %x, align 8, !tbaa !12
  %mul6 = fmul double 2.000000e+00, %11
  %12 = load double, ptr %y, align 8, !tbaa !12
  %mul7 = fmul double %mul6, %12
  %13 = load double, ptr %im.addr, align 8, !tbaa !12
  %add8 = fadd double %mul7, %13
  store double %add8, ptr %y, align 8, !tbaa !12
  %14 = load double, ptr %next, align 8, !tbaa !12
  store double %14, ptr %x, align 8, !tbaa !12
  %15 = load i32, ptr %steps, align 4, !tbaa !4
  %inc = add nsw i32 %15, 1
  store i32 %inc, ptr %steps, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %next) #4
  br label %while.cond, !llvm.loop !14

while.end:                                        ; preds = %land.end
  %16 = load i32, ptr %steps, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %steps) #4
  call void @llvm.lifetime.end.p0(ptr %y) #4
  call void @llvm.lifetime.end.p0(ptr %x) #4
  ret i32 %16
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare i32 @puts(ptr noundef) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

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
!8 = !{!6, !6, i64 0}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
!11 = distinct !{!11, !10}
!12 = !{!13, !13, i64 0}
!13 = !{!"double", !6, i64 0}
!14 = distinct !{!14, !10}
