; ModuleID = 'sort.c'
source_filename = "sort.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@keys = internal global [1500 x i32] zeroinitializer, align 16
@.str = private unnamed_addr constant [21 x i8] c"median %u, %u found\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %seed = alloca i32, align 4
  %found = alloca i32, align 4
  %i = alloca i32, align 4
  %key = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %seed) #3
  store i32 1, ptr %seed, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %found) #3
  store i32 0, ptr %found, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %i) #3
  store i32 0, ptr %i, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 1500
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %seed, align 4, !tbaa !4
  %mul = mul i32 %1, 1664525
  %add = add i32 %mul, 1013904223
  store i32 %add, ptr %seed, align 4, !tbaa !4
  %shr = lshr i32 %add, 20
  %2 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom = sext i32 %2 to i64
  %arrayidx = getelementptr inbounds [1500 x i32], ptr @keys, i64 0, i64 %idxprom
  store i32 %shr, ptr %arrayidx, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %3 = load i32, ptr %i, align 4, !tbaa !4
  %inc = add nsw i32 %3, 1
  store i32 %inc, ptr %i, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond.cleanup
  call void @sort(ptr noundef @keys, i32 noundef 1500)
  call void @llvm.lifetime.start.p0(ptr %key) #3
  store i32 0, ptr %key, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc6, %for.end
  %4 = load i32, ptr %key, align 4, !tbaa !4
  %cmp2 = icmp ult i32 %4, 4096
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  call void @llvm.lifetime.end.p0(ptr %key) #3
  br label %for.end8

for.body4:                                        ; preds = %for.cond1
  %5 = load i32, ptr %key, align 4, !tbaa !4
  %call = call i32 @contains(ptr noundef @keys, i32 noundef 1500, i32 noundef %5)
  %6 = load i32, ptr %found, align 4, !tbaa !4
  %add5 = add i32 %6, %call
  store i32 %add5, ptr %found, align 4, !tbaa !4
  br label %for.inc6

for.inc6:                                         ; preds = %for.body4
  %7 = load i32, ptr %key, align 4, !tbaa !4
  %add7 = add i32 %7, 3
  store i32 %add7, ptr %key, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !10

for.end8:                                         ; preds = %for.cond.cleanup3
  %8 = load i32, ptr getelementptr inbounds ([1500 x i32], ptr @keys, i64 0, i64 750), align 8, !tbaa !4
  %9 = load i32, ptr %found, align 4, !tbaa !4
  %call9 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %8, i32 noundef %9)
  call void @llvm.lifetime.end.p0(ptr %found) #3
  call void @llvm.lifetime.end.p0(ptr %seed) #3
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal void @sort(ptr noundef %items, i32 noundef %size) #0 {
entry:
  %items.addr = alloca ptr, align 8
  %size.addr = alloca i32, align 4
  %root = alloca i32, align 4
  %largest = alloca i32, align 4
  store ptr %items, ptr %items.addr, align 8, !tbaa !11
  store i32 %size, ptr %size.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %root) #3
  %0 = load i32, ptr %size.addr, align 4, !tbaa !4
  %div = sdiv i32 %0, 2
  %sub = sub nsw i32 %div, 1
  store i32 %sub, ptr %root, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, ptr %root, align 4, !tbaa !4
  %cmp = icmp sge i32 %1, 0
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %root) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %3 = load i32, ptr %root, align 4, !tbaa !4
  %4 = load i32, ptr %size.addr, align 4, !tbaa !4
  call void @sift(ptr noundef %2, i32 noundef %3, i32 noundef %4)
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %5 = load i32, ptr %root, align 4, !tbaa !4
  %dec = add nsw i32 %5, -1
  store i32 %dec, ptr %root, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !14

for.end:                                          ; preds = %for.cond.cleanup
  br label %while.cond

while.cond:                                       ; preds = %while.body, %for.end
  %6 = load i32, ptr %size.addr, align 4, !tbaa !4
  %dec1 = add nsw i32 %6, -1
  store i32 %dec1, ptr %size.addr, align 4, !tbaa !4
  %cmp2 = icmp sgt i32 %dec1, 0
  br i1 %cmp2, label %while.body, label %while.end

while.body:                                       ; preds = %while.cond
  call void @llvm.lifetime.start.p0(ptr %largest) #3
  %7 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %arrayidx = getelementptr inbounds i32, ptr %7, i64 0
  %8 = load i32, ptr %arrayidx, align 4, !tbaa !4
  store i32 %8, ptr %largest, align 4, !tbaa !4
  %9 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %10 = load i32, ptr %size.addr, align 4, !tbaa !4
  %idxprom = sext i32 %10 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %9, i64 %idxprom
  %11 = load i32, ptr %arrayidx3, align 4, !tbaa !4
  %12 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %arrayidx4 = getelementptr inbounds i32, ptr %12, i64 0
  store i32 %11, ptr %arrayidx4, align 4, !tbaa !4
  %13 = load i32, ptr %largest, align 4, !tbaa !4
  %14 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %15 = load i32, ptr %size.addr, align 4, !tbaa !4
  %idxprom5 = sext i32 %15 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %14, i64 %idxprom5
  store i32 %13, ptr %arrayidx6, align 4, !tbaa !4
  %16 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %17 = load i32, ptr %size.addr, align 4, !tbaa !4
  call void @sift(ptr noundef %16, i32 noundef 0, i32 noundef %17)
  call void @llvm.lifetime.end.p0(ptr %largest) #3
  br label %while.cond, !llvm.loop !15

while.end:                                        ; preds = %while.cond
  ret void
}

; Function Attrs: nounwind uwtable
define internal i32 @contains(ptr noundef %items, i32 noundef %size, i32 noundef %key) #0 {
entry:
  %items.addr = alloca ptr, align 8
  %size.addr = alloca i32, align 4
  %key.addr = alloca i32, align 4
  %low = alloca i32, align 4
  %high = alloca i32, align 4
  %middle = alloca i32, align 4
  store ptr %items, ptr %items.addr, align 8, !tbaa !11
  store i32 %size, ptr %size.addr, align 4, !tbaa !4
  store i32 %key, ptr %key.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %low) #3
  store i32 0, ptr %low, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %high) #3
  %0 = load i32, ptr %size.addr, align 4, !tbaa !4
  store i32 %0, ptr %high, align 4, !tbaa !4
  br label %while.cond

while.cond:                                       ; preds = %if.end, %entry
  %1 = load i32, ptr %low, align 4, !tbaa !4
  %2 = load i32, ptr %high, align 4, !tbaa !4
  %cmp = icmp slt i32 %1, %2
  br i1 %cmp, label %while.body, label %while.end

while.body:                                       ; preds = %while.cond
  call void @llvm.lifetime.start.p0(ptr %middle) #3
  %3 = load i32, ptr %low, align 4, !tbaa !4
  %4 = load i32, ptr %high, align 4, !tbaa !4
  %5 = load i32, ptr %low, align 4, !tbaa !4
  %sub = sub nsw i32 %4, %5
  %div = sdiv i32 %sub, 2
  %add = add nsw i32 %3, %div
  store i32 %add, ptr %middle, align 4, !tbaa !4
  %6 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %7 = load i32, ptr %middle, align 4, !tbaa !4
  %idxprom = sext i32 %7 to i64
  %arrayidx = getelementptr inbounds i32, ptr %6, i64 %idxprom
  %8 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %9 = load i32, ptr %key.addr, align 4, !tbaa !4
  %cmp1 = icmp ult i32 %8, %9
  br i1 %cmp1, label %if.then, label %if.else

if.then:                                          ; preds = %while.body
  %10 = load i32, ptr %middle, align 4, !tbaa !4
  %add2 = add nsw i32 %10, 1
  store i32 %add2, ptr %low, align 4, !tbaa !4
  br label %if.end

if.else:                                          ; preds = %while.body
  %11 = load i32, ptr %middle, align 4, !tbaa !4
  store i32 %11, ptr %high, align 4, !tbaa !4
  br label %if.end

if.end:                                           ; preds = %if.else, %if.then
  call void @llvm.lifetime.end.p0(ptr %middle) #3
  br label %while.cond, !llvm.loop !16

while.end:                                        ; preds = %while.cond
  %12 = load i32, ptr %low, align 4, !tbaa !4
  %13 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp3 = icmp slt i32 %12, %13
  br i1 %cmp3, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %while.end
  %14 = load ptr, ptr %items.addr, align 8, !tbaa !11
  %15 = load i32, ptr %low, align 4, !tbaa !4
  %idxprom4 = sext i32 %15 to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %14, i64 %idxprom4
  %16 = load i32, ptr %arrayidx5, align 4, !tbaa !4
  %17 = load i32, ptr %key.addr, align 4, !tbaa !4
  %cmp6 = icmp eq i32 %16, %17
  br label %land.end

land.end:                                         ; preds = %land.rhs, %while.end
  %18 = phi i1 [ false, %while.end ], [ %cmp6, %land.rhs ]
  %land.ext = zext i1 %18 to i32
  call void @llvm.lifetime.end.p0(ptr %high) #3
  call void @llvm.lifetime.end.p0(ptr %low) #3
  ret i32 %land.ext
}

declare i32 @printf(ptr noundef, ...) #2

; Function Attrs: nounwind uwtable
define internal void @sift(ptr noundef %heap, i32 noundef %root, i32 noundef %size) #0 {
entry:
  %heap.addr = alloca ptr, align 8
  %root.addr = alloca i32, align 4
  %size.addr = alloca i32, align 4
  %key = alloca i32, align 4
  %child = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  store ptr %heap, ptr %heap.addr, align 8, !tbaa !11
  store i32 %root, ptr %root.addr, align 4, !tbaa !4
  store i32 %size, ptr %size.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %key) #3
  %0 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %1 = load i32, ptr %root.addr, align 4, !tbaa !4
  %idxprom = sext i32 %1 to i64
  %arrayidx = getelementptr inbounds i32, ptr %0, i64 %idxprom
  %2 = load i32, ptr %arrayidx, align 4, !tbaa !4
  store i32 %2, ptr %key, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %child) #3
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %3 = load i32, ptr %root.addr, align 4, !tbaa !4
  %mul = mul nsw i32 2, %3
  %add = add nsw i32 %mul, 1
  store i32 %add, ptr %child, align 4, !tbaa !4
  %4 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %add, %4
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  br label %cleanup

for.body:                                         ; preds = %for.cond
  %5 = load i32, ptr %child, align 4, !tbaa !4
  %add1 = add nsw i32 %5, 1
  %6 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %add1, %6
  br i1 %cmp2, label %land.lhs.true, label %if.end

land.lhs.true:                                    ; preds = %for.body
  %7 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %8 = load i32, ptr %child, align 4, !tbaa !4
  %add3 = add nsw i32 %8, 1
  %idxprom4 = sext i32 %add3 to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %7, i64 %idxprom4
  %9 = load i32, ptr %arrayidx5, align 4, !tbaa !4
  %10 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %11 = load i32, ptr %child, align 4, !tbaa !4
  %idxprom6 = sext i32 %11 to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %10, i64 %idxprom6
  %12 = load i32, ptr %arrayidx7, align 4, !tbaa !4
  %cmp8 = icmp ugt i32 %9, %12
  br i1 %cmp8, label %if.then, label %if.end

if.then:                                          ; preds = %land.lhs.true
  %13 = load i32, ptr %child, align 4, !tbaa !4
  %inc = add nsw i32 %13, 1
  store i32 %inc, ptr %child, align 4, !tbaa !4
  br label %if.end

if.end:                                           ; preds = %if.then, %land.lhs.true, %for.body
  %14 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %15 = load i32, ptr %child, align 4, !tbaa !4
  %idxprom9 = sext i32 %15 to i64
  %arrayidx10 = getelementptr inbounds i32, ptr %14, i64 %idxprom9
  %16 = load i32, ptr %arrayidx10, align 4, !tbaa !4
  %17 = load i32, ptr %key, align 4, !tbaa !4
  %cmp11 = icmp ule i32 %16, %17
  br i1 %cmp11, label %if.then12, label %if.end13

if.then12:                                        ; preds = %if.end
  store i32 2, ptr %cleanup.dest.slot, align 4
  br label %cleanup

if.end13:                                         ; preds = %if.end
  %18 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %19 = load i32, ptr %child, align 4, !tbaa !4
  %idxprom14 = sext i32 %19 to i64
  %arrayidx15 = getelementptr inbounds i32, ptr %18, i64 %idxprom14
  %20 = load i32, ptr %arrayidx15, align 4, !tbaa !4
  %21 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %22 = load i32, ptr %root.addr, align 4, !tbaa !4
  %idxprom16 = sext i32 %22 to i64
  %arrayidx17 = getelementptr inbounds i32, ptr %21, i64 %idxprom16
  store i32 %20, ptr %arrayidx17, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %if.end13
  %23 = load i32, ptr %child, align 4, !tbaa !4
  store i32 %23, ptr %root.addr, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !17

cleanup:                                          ; preds = %if.then12, %for.cond.cleanup
  call void @llvm.lifetime.end.p0(ptr %child) #3
  br label %for.end

for.end:                                          ; preds = %cleanup
  %24 = load i32, ptr %key, align 4, !tbaa !4
  %25 = load ptr, ptr %heap.addr, align 8, !tbaa !11
  %26 = load i32, ptr %root.addr, align 4, !tbaa !4
  %idxprom18 = sext i32 %26 to i64
  %arrayidx19 = getelementptr inbounds i32, ptr %25, i64 %idxprom18
  store i32 %24, ptr %arrayidx19, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %key) #3
  ret void
}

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
