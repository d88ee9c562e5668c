; ModuleID = 'maze.c'
source_filename = "maze.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.cell = type { i32, i32 }

@.str = private unnamed_addr constant [19 x i8] c"maze %u: %d steps\0A\00", align 1
@distance = internal global [64 x [64 x i32]] zeroinitializer, align 16
@queue = internal global [4096 x %struct.cell] zeroinitializer, align 16

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %seed = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %seed) #3
  store i32 1, ptr %seed, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %seed, align 4, !tbaa !4
  %cmp = icmp ule i32 %0, 2
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %seed) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %seed, align 4, !tbaa !4
  call void @build(i32 noundef %1)
  %2 = load i32, ptr %seed, align 4, !tbaa !4
  %call = call i32 @farthest()
  %call1 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %2, i32 noundef %call)
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %3 = load i32, ptr %seed, align 4, !tbaa !4
  %inc = add i32 %3, 1
  store i32 %inc, ptr %seed, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond.cleanup
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal void @build(i32 noundef %seed) #0 {
entry:
  %seed.addr = alloca i32, align 4
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store i32 %seed, ptr %seed.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %y) #3
  store i32 0, ptr %y, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc10, %entry
  %0 = load i32, ptr %y, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 64
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %y) #3
  br label %for.end12

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %x) #3
  store i32 0, ptr %x, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %x, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %1, 64
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %x) #3
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load i32, ptr %seed.addr, align 4, !tbaa !4
  %mul = mul i32 %2, 22695477
  %add = add i32 %mul, 1
  store i32 %add, ptr %seed.addr, align 4, !tbaa !4
  %3 = load i32, ptr %seed.addr, align 4, !tbaa !4
  %shr = lshr i32 %3, 24
  %rem = urem i32 %shr, 4
  %cmp5 = icmp eq i32 %rem, 0
  br i1 %cmp5, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %for.body4
  %4 = load i32, ptr %x, align 4, !tbaa !4
  %5 = load i32, ptr %y, align 4, !tbaa !4
  %add6 = add nsw i32 %4, %5
  %cmp7 = icmp sgt i32 %add6, 4
  br label %land.end

land.end:                                         ; preds = %land.rhs, %for.body4
  %6 = phi i1 [ false, %for.body4 ], [ %cmp7, %land.rhs ]
  %7 = zext i1 %6 to i64
  %cond = select i1 %6, i32 -2, i32 -1
  %8 = load i32, ptr %y, align 4, !tbaa !4
  %idxprom = sext i32 %8 to i64
  %arrayidx = getelementptr inbounds [64 x [64 x i32]], ptr @distance, i64 0, i64 %idxprom
  %9 = load i32, ptr %x, align 4, !tbaa !4
  %idxprom8 = sext i32 %9 to i64
  %arrayidx9 = getelementptr inbounds [64 x i32], ptr %arrayidx, i64 0, i64 %idxprom8
  store i32 %cond, ptr %arrayidx9, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %land.end
  %10 = load i32, ptr %x, align 4, !tbaa !4
  %inc = add nsw i32 %10, 1
  store i32 %inc, ptr %x, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !10

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc10

for.inc10:                                        ; preds = %for.end
  %11 = load i32, ptr %y, align 4, !tbaa !4
  %inc11 = add nsw i32 %11, 1
  store i32 %inc11, ptr %y, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !11

for.end12:                                        ; preds = %for.cond.cleanup
  ret void
}

declare i32 @printf(ptr noundef, ...) #2

; Function Attrs: nounwind uwtable
define internal i32 @farthest() #0 {
entry:
  %head = alloca i32, align 4
  %tail = alloca i32, align 4
  %best = alloca i32, align 4
  %fromX = alloca i32, align 4
  %fromY = alloca i32, align 4
  %steps = alloca i32, align 4
  %direction = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x8 = alloca i32, align 4
  %y9 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %head) #3
  store i32 0, ptr %head, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %tail) #3
  store i32 1, ptr %tail, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %best) #3
  store i32 0, ptr %best, align 4, !tbaa !4
  store i32 0, ptr @distance, align 16, !tbaa !4
  store i32 0, ptr getelementptr inbounds nuw (%struct.cell, ptr @queue, i32 0, i32 1), align 4, !tbaa !12
  store i32 0, ptr @queue, align 16, !tbaa !14
  br label %while.cond

while.cond:                                       ; preds = %for.end, %entry
  %0 = load i32, ptr %head, align 4, !tbaa !4
  %1 = load i32, ptr %tail, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %while.body, label %while.end

while.body:                                       ; preds = %while.cond
  call void @llvm.lifetime.start.p0(ptr %fromX) #3
  %2 = load i32, ptr %head, align 4, !tbaa !4
  %idxprom = sext i32 %2 to i64
  %arrayidx = getelementptr inbounds [4096 x %struct.cell], ptr @queue, i64 0, i64 %idxprom
  %x = getelementptr inbounds nuw %struct.cell, ptr %arrayidx, i32 0, i32 0
  %3 = load i32, ptr %x, align 8, !tbaa !14
  store i32 %3, ptr %fromX, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %fromY) #3
  %4 = load i32, ptr %head, align 4, !tbaa !4
  %idxprom1 = sext i32 %4 to i64
  %arrayidx2 = getelementptr inbounds [4096 x %struct.cell], ptr @queue, i64 0, i64 %idxprom1
  %y = getelementptr inbounds nuw %struct.cell, ptr %arrayidx2, i32 0, i32 1
  %5 = load i32, ptr %y, align 4, !tbaa !12
  store i32 %5, ptr %fromY, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %steps) #3
  %6 = load i32, ptr %fromY, align 4, !tbaa !4
  %idxprom3 = sext i32 %6 to i64
  %arrayidx4 = getelementptr inbounds [64 x [64 x i32]], ptr @distance, i64 0, i64 %idxprom3
  %7 = load i32, ptr %fromX, align 4, !tbaa !4
  %idxprom5 = sext i32 %7 to i64
  %arrayidx6 = getelementptr inbounds [64 x i32], ptr %arrayidx4, i64 0, i64 %idxprom5
  %8 = load i32, ptr %arrayidx6, align 4, !tbaa !4
  %add = add nsw i32 %8, 1
  store i32 %add, ptr %steps, align 4, !tbaa !4
  %9 = load i32, ptr %head, align 4, !tbaa !4
  %inc = add nsw i32 %9, 1
  store i32 %inc, ptr %head, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %direction) #3
  store i32 0, ptr %direction, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %while.body
  %10 = load i32, ptr %direction, align 4, !tbaa !4
  %cmp7 = icmp slt i32 %10, 4
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 4, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %direction) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %x8) #3
  %11 = load i32, ptr %fromX, align 4, !tbaa !4
  store i32 %11, ptr %x8, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %y9) #3
  %12 = load i32, ptr %fromY, align 4, !tbaa !4
  store i32 %12, ptr %y9, align 4, !tbaa !4
  %13 = load i32, ptr %direction, align 4, !tbaa !4
  switch i32 %13, label %sw.epilog [
    i32 0, label %sw.bb
    i32 1, label %sw.bb11
    i32 2, label %sw.bb13
    i32 3, label %sw.bb14
  ]

sw.bb:                                            ; preds = %for.body
  %14 = load i32, ptr %x8, align 4, !tbaa !4
  %inc10 = add nsw i32 %14, 1
  store i32 %inc10, ptr %x8, align 4, !tbaa !4
  br label %sw.epilog

sw.bb11:                                          ; preds = %for.body
  %15 = load i32, ptr %y9, align 4, !tbaa !4
  %inc12 = add nsw i32 %15, 1
  store i32 %inc12, ptr %y9, align 4, !tbaa !4
  br label %sw.epilog

sw.bb13:                                          ; preds = %for.body
  %16 = load i32, ptr %x8, align 4, !tbaa !4
  %dec = add nsw i32 %16, -1
  store i32 %dec, ptr %x8, align 4, !tbaa !4
  br label %sw.epilog

sw.bb14:                                          ; preds = %for.body
  %17 = load i32, ptr %y9, align 4, !tbaa !4
  %dec15 = add nsw i32 %17, -1
  store i32 %dec15, ptr %y9, align 4, !tbaa !4
  br label %sw.epilog

sw.epilog:                                        ; preds = %for.body, %sw.bb14, %sw.bb13, %sw.bb11, %sw.bb
  %18 = load i32, ptr %x8, align 4, !tbaa !4
  %cmp16 = icmp slt i32 %18, 0
  br i1 %cmp16, label %if.then, label %lor.lhs.false

lor.lhs.false:                                    ; preds = %sw.epilog
  %19 = load i32, ptr %x8, align 4, !tbaa !4
  %cmp17 = icmp sge i32 %19, 64
  br i1 %cmp17, label %if.then, label %lor.lhs.false18

lor.lhs.false18:                                  ; preds = %lor.lhs.false
  %20 = load i32, ptr %y9, align 4, !tbaa !4
  %cmp19 = icmp slt i32 %20, 0
  br i1 %cmp19, label %if.then, label %lor.lhs.false20

lor.lhs.false20:                                  ; preds = %lor.lhs.false18
  %21 = load i32, ptr %y9, align 4, !tbaa !4
  %cmp21 = icmp sge i32 %21, 64
  br i1 %cmp21, label %if.then, label %lor.lhs.false22

lor.lhs.false22:                                  ; preds = %lor.lhs.false20
  %22 = load i32, ptr %y9, align 4, !tbaa !4
  %idxprom23 = sext i32 %22 to i64
  %arrayidx24 = getelementptr inbounds [64 x [64 x i32]], ptr @distance, i64 0, i64 %idxprom23
  %23 = load i32, ptr %x8, align 4, !tbaa !4
  %idxprom25 = sext i32 %23 to i64
  %arrayidx26 = getelementptr inbounds [64 x i32], ptr %arrayidx24, i64 0, i64 %idxprom25
  %24 = load i32, ptr %arrayidx26, align 4, !tbaa !4
  %cmp27 = icmp ne i32 %24, -1
  br i1 %cmp27, label %if.then, label %if.end

if.then:                                          ; preds = %lor.lhs.false22, %lor.lhs.false20, %lor.lhs.false18, %lor.lhs.false, %sw.epilog
  store i32 6, ptr %cleanup.dest.slot, align 4
  br label %cleanup

if.end:                                           ; preds = %lor.lhs.false22
  %25 = load i32, ptr %steps, align 4, !tbaa !4
  %26 = load i32, ptr %y9, align 4, !tbaa !4
  %idxprom28 = sext i32 %26 to i64
  %arrayidx29 = getelementptr inbounds [64 x [64 x i32]], ptr @distance, i64 0, i64 %idxprom28
  %27 = load i32, ptr %x8, align 4, !tbaa !4
  %idxprom30 = sext i32 %27 to i64
  %arrayidx31 = getelementptr inbounds [64 x i32], ptr %arrayidx29, i64 0, i64 %idxprom30
  store i32 %25, ptr %arrayidx31, align 4, !tbaa !4
  %28 = load i32, ptr %x8, align 4, !tbaa !4
  %29 = load i32, ptr %tail, align 4, !tbaa !4
  %idxprom32 = sext i32 %29 to i64
  %arrayidx33 = getelementptr inbounds [4096 x %struct.cell], ptr @queue, i64 0, i64 %idxprom32
  %x34 = getelementptr inbounds nuw %struct.cell, ptr %arrayidx33, i32 0, i32 0
  store i32 %28, ptr %x34, align 8, !tbaa !14
  %30 = load i32, ptr %y9, align 4, !tbaa !4
  %31 = load i32, ptr %tail, align 4, !tbaa !4
  %idxprom35 = sext i32 %31 to i64
  %arrayidx36 = getelementptr inbounds [4096 x %struct.cell], ptr @queue, i64 0, i64 %idxprom35
  %y37 = getelementptr inbounds nuw %struct.cell, ptr %arrayidx36, i32 0, i32 1
  store i32 %30, ptr %y37, align 4, !tbaa !12
  %32 = load i32, ptr %tail, align 4, !tbaa !4
  %inc38 = add nsw i32 %32, 1
  store i32 %inc38, ptr %tail, align 4, !tbaa !4
  %33 = load i32, ptr %steps, align 4, !tbaa !4
  %34 = load i32, ptr %best, align 4, !tbaa !4
  %cmp39 = icmp sgt i32 %33, %34
  br i1 %cmp39, label %if.then40, label %if.end41

if.then40:                                        ; preds = %if.end
  %35 = load i32, ptr %steps, align 4, !tbaa !4
  store i32 %35, ptr %best, align 4, !tbaa !4
  br label %if.end41

if.end41:                                         ; preds = %if.then40, %if.end
  store i32 0, ptr %cleanup.dest.slot, align 4
  br label %cleanup

cleanup:                                          ; preds = %if.end41, %if.then
  call void @llvm.lifetime.end.p0(ptr %y9) #3
  call void @llvm.lifetime.end.p0(ptr %x8) #3
  %cleanup.dest = load i32, ptr %cleanup.dest.slot, align 4
  switch i32 %cleanup.dest, label %unreachable [
    i32 0, label %cleanup.cont
    i32 6, label %for.inc
  ]

cleanup.cont:                                     ; preds = %cleanup
  br label %for.inc

for.inc:                                          ; preds = %cleanup.cont, %cleanup
  %36 = load i32, ptr %direction, align 4, !tbaa !4
  %inc43 = add nsw i32 %36, 1
  store i32 %inc43, ptr %direction, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !15

for.end:                                          ; preds = %for.cond.cleanup
  call void @llvm.lifetime.end.p0(ptr %steps) #3
  call void @llvm.lifetime.end.p0(ptr %fromY) #3
  call void @llvm.lifetime.end.p0(ptr %fromX) #3
  br label %while.cond, !llvm.loop !16

while.end:                                        ; preds = %while.cond
  %37 = load i32, ptr %best, align 4, !tbaa !4
  store i32 1, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %best) #3
  call void @llvm.lifetime.end.p0(ptr %tail) #3
  call void @llvm.lifetime.end.p0(ptr %head) #3
  ret i32 %37

unreachable:                                      ; preds = %cleanup
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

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
!11 = distinct !{!11, !9}
!12 = !{!13, !5, i64 4}
!13 = !{!"cell", !5, i64 0, !5, i64 4}
!14 = !{!13, !5, i64 0}
!15 = distinct !{!15, !9}
!16 = distinct !{!16, !9}
