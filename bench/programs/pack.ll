; ModuleID = 'pack.c'
source_filename = "pack.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@plain = internal global [16000 x i8] zeroinitializer, align 16
@packed = internal global [32000 x i8] zeroinitializer, align 16
@unpacked = internal global [16000 x i8] zeroinitializer, align 16
@.str = private unnamed_addr constant [24 x i8] c"%d bytes became %d, %s\0A\00", align 1
@.str.1 = private unnamed_addr constant [8 x i8] c"damaged\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"intact\00", align 1
@.str.3 = private unnamed_addr constant [7 x i8] c"river \00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"stone \00", align 1
@.str.5 = private unnamed_addr constant [11 x i8] c"under the \00", align 1
@.str.6 = private unnamed_addr constant [9 x i8] c"bridge, \00", align 1
@.str.7 = private unnamed_addr constant [5 x i8] c"and \00", align 1
@.str.8 = private unnamed_addr constant [9 x i8] c"slowly.\0A\00", align 1
@.str.9 = private unnamed_addr constant [3 x i8] c"a \00", align 1
@latest = internal global [1024 x i32] zeroinitializer, align 16

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %seed = alloca i32, align 4
  %at = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %c = alloca ptr, align 8
  %size = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %seed) #4
  store i32 7, ptr %seed, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %at) #4
  store i32 0, ptr %at, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.end, %entry
  %0 = load i32, ptr %at, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 16000
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %at) #4
  br label %for.end6

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %seed, align 4, !tbaa !4
  %mul = mul i32 %1, 1103515245
  %add = add i32 %mul, 12345
  store i32 %add, ptr %seed, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %c) #4
  %2 = load i32, ptr %seed, align 4, !tbaa !4
  %shr = lshr i32 %2, 16
  %call = call ptr @word(i32 noundef %shr)
  store ptr %call, ptr %c, align 8, !tbaa !8
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %3 = load ptr, ptr %c, align 8, !tbaa !8
  %4 = load i8, ptr %3, align 1, !tbaa !11
  %conv = sext i8 %4 to i32
  %tobool = icmp ne i32 %conv, 0
  br i1 %tobool, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %for.cond1
  %5 = load i32, ptr %at, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %5, 16000
  br label %land.end

land.end:                                         ; preds = %land.rhs, %for.cond1
  %6 = phi i1 [ false, %for.cond1 ], [ %cmp2, %land.rhs ]
  br i1 %6, label %for.body5, label %for.cond.cleanup4

for.cond.cleanup4:                                ; preds = %land.end
  store i32 4, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %c) #4
  br label %for.end

for.body5:                                        ; preds = %land.end
  %7 = load ptr, ptr %c, align 8, !tbaa !8
  %8 = load i8, ptr %7, align 1, !tbaa !11
  %9 = load i32, ptr %at, align 4, !tbaa !4
  %inc = add nsw i32 %9, 1
  store i32 %inc, ptr %at, align 4, !tbaa !4
  %idxprom = sext i32 %9 to i64
  %arrayidx = getelementptr inbounds [16000 x i8], ptr @plain, i64 0, i64 %idxprom
  store i8 %8, ptr %arrayidx, align 1, !tbaa !11
  br label %for.inc

for.inc:                                          ; preds = %for.body5
  %10 = load ptr, ptr %c, align 8, !tbaa !8
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %10, i32 1
  store ptr %incdec.ptr, ptr %c, align 8, !tbaa !8
  br label %for.cond1, !llvm.loop !12

for.end:                                          ; preds = %for.cond.cleanup4
  br label %for.cond, !llvm.loop !14

for.end6:                                         ; preds = %for.cond.cleanup
  call void @llvm.lifetime.start.p0(ptr %size) #4
  %call7 = call i32 @pack(ptr noundef @plain, i32 noundef 16000, ptr noundef @packed)
  store i32 %call7, ptr %size, align 4, !tbaa !4
  %11 = load i32, ptr %size, align 4, !tbaa !4
  call void @unpack(ptr noundef @packed, i32 noundef %11, ptr noundef @unpacked)
  %12 = load i32, ptr %size, align 4, !tbaa !4
  %call8 = call i32 @memcmp(ptr noundef @plain, ptr noundef @unpacked, i64 noundef 16000) #5
  %tobool9 = icmp ne i32 %call8, 0
  %13 = zext i1 %tobool9 to i64
  %cond = select i1 %tobool9, ptr @.str.1, ptr @.str.2
  %call10 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef 16000, i32 noundef %12, ptr noundef %cond)
  store i32 0, ptr %retval, align 4
  store i32 1, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %size) #4
  call void @llvm.lifetime.end.p0(ptr %seed) #4
  %14 = load i32, ptr %retval, align 4
  ret i32 %14
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal ptr @word(i32 noundef %n) #0 {
entry:
  %retval = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !4
  %0 = load i32, ptr %n.addr, align 4, !tbaa !4
  %rem = urem i32 %0, 7
  switch i32 %rem, label %sw.default [
    i32 0, label %sw.bb
    i32 1, label %sw.bb1
    i32 2, label %sw.bb2
    i32 3, label %sw.bb3
    i32 4, label %sw.bb4
    i32 5, label %sw.bb5
  ]

sw.bb:                                            ; preds = %entry
  store ptr @.str.3, ptr %retval, align 8
  br label %return

sw.bb1:                                           ; preds = %entry
  store ptr @.str.4, ptr %retval, align 8
  br label %return

sw.bb2:                                           ; preds = %entry
  store ptr @.str.5, ptr %retval, align 8
  br label %return

sw.bb3:                                           ; preds = %entry
  store ptr @.str.6, ptr %retval, align 8
  br label %return

sw.bb4:                                           ; preds = %entry
  store ptr @.str.7, ptr %retval, align 8
  br label %return

sw.bb5:                                           ; preds = %entry
  store ptr @.str.8, ptr %retval, align 8
  br label %return

sw.default:                                       ; preds = %entry
  store ptr @.str.9, ptr %retval, align 8
  br label %return

return:                                           ; preds = %sw.default, %sw.bb5, %sw.bb4, %sw.bb3, %sw.bb2, %sw.bb1, %sw.bb
  %1 = load ptr, ptr %retval, align 8
  ret ptr %1
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal i32 @pack(ptr noundef %in, i32 noundef %size, ptr noundef %out) #0 {
entry:
  %in.addr = alloca ptr, align 8
  %size.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %written = alloca i32, align 4
  %at = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %length = alloca i32, align 4
  %from = alloca i32, align 4
  %slot = alloca i32, align 4
  store ptr %in, ptr %in.addr, align 8, !tbaa !8
  store i32 %size, ptr %size.addr, align 4, !tbaa !4
  store ptr %out, ptr %out.addr, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %written) #4
  store i32 0, ptr %written, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %at) #4
  store i32 0, ptr %at, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %cleanup.cont, %cleanup, %entry
  %0 = load i32, ptr %at, align 4, !tbaa !4
  %1 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %at) #4
  br label %for.end

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %length) #4
  store i32 0, ptr %length, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %from) #4
  store i32 0, ptr %from, align 4, !tbaa !4
  %2 = load i32, ptr %at, align 4, !tbaa !4
  %add = add nsw i32 %2, 4
  %3 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp1 = icmp sle i32 %add, %3
  br i1 %cmp1, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  call void @llvm.lifetime.start.p0(ptr %slot) #4
  %4 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %5 = load i32, ptr %at, align 4, !tbaa !4
  %idxprom = sext i32 %5 to i64
  %arrayidx = getelementptr inbounds i8, ptr %4, i64 %idxprom
  %6 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %conv = zext i8 %6 to i32
  %mul = mul nsw i32 %conv, 961
  %7 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %8 = load i32, ptr %at, align 4, !tbaa !4
  %add2 = add nsw i32 %8, 1
  %idxprom3 = sext i32 %add2 to i64
  %arrayidx4 = getelementptr inbounds i8, ptr %7, i64 %idxprom3
  %9 = load i8, ptr %arrayidx4, align 1, !tbaa !11
  %conv5 = zext i8 %9 to i32
  %mul6 = mul nsw i32 %conv5, 31
  %add7 = add nsw i32 %mul, %mul6
  %10 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %11 = load i32, ptr %at, align 4, !tbaa !4
  %add8 = add nsw i32 %11, 2
  %idxprom9 = sext i32 %add8 to i64
  %arrayidx10 = getelementptr inbounds i8, ptr %10, i64 %idxprom9
  %12 = load i8, ptr %arrayidx10, align 1, !tbaa !11
  %conv11 = zext i8 %12 to i32
  %add12 = add nsw i32 %add7, %conv11
  %and = and i32 %add12, 1023
  store i32 %and, ptr %slot, align 4, !tbaa !4
  %13 = load i32, ptr %slot, align 4, !tbaa !4
  %idxprom13 = sext i32 %13 to i64
  %arrayidx14 = getelementptr inbounds [1024 x i32], ptr @latest, i64 0, i64 %idxprom13
  %14 = load i32, ptr %arrayidx14, align 4, !tbaa !4
  store i32 %14, ptr %from, align 4, !tbaa !4
  %15 = load i32, ptr %at, align 4, !tbaa !4
  %16 = load i32, ptr %slot, align 4, !tbaa !4
  %idxprom15 = sext i32 %16 to i64
  %arrayidx16 = getelementptr inbounds [1024 x i32], ptr @latest, i64 0, i64 %idxprom15
  store i32 %15, ptr %arrayidx16, align 4, !tbaa !4
  br label %while.cond

while.cond:                                       ; preds = %while.body, %if.then
  %17 = load i32, ptr %from, align 4, !tbaa !4
  %18 = load i32, ptr %at, align 4, !tbaa !4
  %cmp17 = icmp slt i32 %17, %18
  br i1 %cmp17, label %land.lhs.true, label %land.end

land.lhs.true:                                    ; preds = %while.cond
  %19 = load i32, ptr %at, align 4, !tbaa !4
  %20 = load i32, ptr %length, align 4, !tbaa !4
  %add19 = add nsw i32 %19, %20
  %21 = load i32, ptr %size.addr, align 4, !tbaa !4
  %cmp20 = icmp slt i32 %add19, %21
  br i1 %cmp20, label %land.lhs.true22, label %land.end

land.lhs.true22:                                  ; preds = %land.lhs.true
  %22 = load i32, ptr %length, align 4, !tbaa !4
  %cmp23 = icmp slt i32 %22, 127
  br i1 %cmp23, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %land.lhs.true22
  %23 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %24 = load i32, ptr %from, align 4, !tbaa !4
  %25 = load i32, ptr %length, align 4, !tbaa !4
  %add25 = add nsw i32 %24, %25
  %idxprom26 = sext i32 %add25 to i64
  %arrayidx27 = getelementptr inbounds i8, ptr %23, i64 %idxprom26
  %26 = load i8, ptr %arrayidx27, align 1, !tbaa !11
  %conv28 = zext i8 %26 to i32
  %27 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %28 = load i32, ptr %at, align 4, !tbaa !4
  %29 = load i32, ptr %length, align 4, !tbaa !4
  %add29 = add nsw i32 %28, %29
  %idxprom30 = sext i32 %add29 to i64
  %arrayidx31 = getelementptr inbounds i8, ptr %27, i64 %idxprom30
  %30 = load i8, ptr %arrayidx31, align 1, !tbaa !11
  %conv32 = zext i8 %30 to i32
  %cmp33 = icmp eq i32 %conv28, %conv32
  br label %land.end

land.end:                                         ; preds = %land.rhs, %land.lhs.true22, %land.lhs.true, %while.cond
  %31 = phi i1 [ false, %land.lhs.true22 ], [ false, %land.lhs.true ], [ false, %while.cond ], [ %cmp33, %land.rhs ]
  br i1 %31, label %while.body, label %while.end

while.body:                                       ; preds = %land.end
  %32 = load i32, ptr %length, align 4, !tbaa !4
  %inc = add nsw i32 %32, 1
  store i32 %inc, ptr %length, align 4, !tbaa !4
  br label %while.cond, !llvm.loop !15

while.end:                                        ; preds = %land.end
  call void @llvm.lifetime.end.p0(ptr %slot) #4
  br label %if.end

if.end:                                           ; preds = %while.end, %for.body
  %33 = load i32, ptr %length, align 4, !tbaa !4
  %cmp35 = icmp slt i32 %33, 4
  br i1 %cmp35, label %if.then37, label %if.end44

if.then37:                                        ; preds = %if.end
  %34 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %35 = load i32, ptr %at, align 4, !tbaa !4
  %inc38 = add nsw i32 %35, 1
  store i32 %inc38, ptr %at, align 4, !tbaa !4
  %idxprom39 = sext i32 %35 to i64
  %arrayidx40 = getelementptr inbounds i8, ptr %34, i64 %idxprom39
  %36 = load i8, ptr %arrayidx40, align 1, !tbaa !11
  %37 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %38 = load i32, ptr %written, align 4, !tbaa !4
  %inc41 = add nsw i32 %38, 1
  store i32 %inc41, ptr %written, align 4, !tbaa !4
  %idxprom42 = sext i32 %38 to i64
  %arrayidx43 = getelementptr inbounds i8, ptr %37, i64 %idxprom42
  store i8 %36, ptr %arrayidx43, align 1, !tbaa !11
  store i32 3, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !llvm.loop !16

if.end44:                                         ; preds = %if.end
  %39 = load i32, ptr %length, align 4, !tbaa !4
  %or = or i32 128, %39
  %conv45 = trunc i32 %or to i8
  %40 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %41 = load i32, ptr %written, align 4, !tbaa !4
  %inc46 = add nsw i32 %41, 1
  store i32 %inc46, ptr %written, align 4, !tbaa !4
  %idxprom47 = sext i32 %41 to i64
  %arrayidx48 = getelementptr inbounds i8, ptr %40, i64 %idxprom47
  store i8 %conv45, ptr %arrayidx48, align 1, !tbaa !11
  %42 = load i32, ptr %at, align 4, !tbaa !4
  %43 = load i32, ptr %from, align 4, !tbaa !4
  %sub = sub nsw i32 %42, %43
  %shr = ashr i32 %sub, 8
  %conv49 = trunc i32 %shr to i8
  %44 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %45 = load i32, ptr %written, align 4, !tbaa !4
  %inc50 = add nsw i32 %45, 1
  store i32 %inc50, ptr %written, align 4, !tbaa !4
  %idxprom51 = sext i32 %45 to i64
  %arrayidx52 = getelementptr inbounds i8, ptr %44, i64 %idxprom51
  store i8 %conv49, ptr %arrayidx52, align 1, !tbaa !11
  %46 = load i32, ptr %at, align 4, !tbaa !4
  %47 = load i32, ptr %from, align 4, !tbaa !4
  %sub53 = sub nsw i32 %46, %47
  %conv54 = trunc i32 %sub53 to i8
  %48 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %49 = load i32, ptr %written, align 4, !tbaa !4
  %inc55 = add nsw i32 %49, 1
  store i32 %inc55, ptr %written, align 4, !tbaa !4
  %idxprom56 = sext i32 %49 to i64
  %arrayidx57 = getelementptr inbounds i8, ptr %48, i64 %idxprom56
  store i8 %conv54, ptr %arrayidx57, align 1, !tbaa !11
  %50 = load i32, ptr %length, align 4, !tbaa !4
  %51 = load i32, ptr %at, align 4, !tbaa !4
  %add58 = add nsw i32 %51, %50
  store i32 %add58, ptr %at, align 4, !tbaa !4
  store i32 0, ptr %cleanup.dest.slot, align 4
  br label %cleanup

cleanup:                                          ; preds = %if.end44, %if.then37
  call void @llvm.lifetime.end.p0(ptr %from) #4
  call void @llvm.lifetime.end.p0(ptr %length) #4
  %cleanup.dest = load i32, ptr %cleanup.dest.slot, align 4
  switch i32 %cleanup.dest, label %unreachable [
    i32 0, label %cleanup.cont
    i32 3, label %for.cond
  ]

cleanup.cont:                                     ; preds = %cleanup
  br label %for.cond, !llvm.loop !16

for.end:                                          ; preds = %for.cond.cleanup
  %52 = load i32, ptr %written, align 4, !tbaa !4
  store i32 1, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %written) #4
  ret i32 %52

unreachable:                                      ; preds = %cleanup
  unreachable
}

; Function Attrs: nounwind uwtable
define internal void @unpack(ptr noundef %in, i32 noundef %size, ptr noundef %out) #0 {
entry:
  %in.addr = alloca ptr, align 8
  %size.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %end = alloca ptr, align 8
  %cleanup.dest.slot = alloca i32, align 4
  %code = alloca i32, align 4
  %distance = alloca i32, align 4
  %length = alloca i32, align 4
  store ptr %in, ptr %in.addr, align 8, !tbaa !8
  store i32 %size, ptr %size.addr, align 4, !tbaa !4
  store ptr %out, ptr %out.addr, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %end) #4
  %0 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %1 = load i32, ptr %size.addr, align 4, !tbaa !4
  %idx.ext = sext i32 %1 to i64
  %add.ptr = getelementptr inbounds i8, ptr %0, i64 %idx.ext
  store ptr %add.ptr, ptr %end, align 8, !tbaa !8
  br label %for.cond

for.cond:                                         ; preds = %if.end, %entry
  %2 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %3 = load ptr, ptr %end, align 8, !tbaa !8
  %cmp = icmp ult ptr %2, %3
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %end) #4
  br label %for.end15

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %code) #4
  %4 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %4, i32 1
  store ptr %incdec.ptr, ptr %in.addr, align 8, !tbaa !8
  %5 = load i8, ptr %4, align 1, !tbaa !11
  %conv = zext i8 %5 to i32
  store i32 %conv, ptr %code, align 4, !tbaa !4
  %6 = load i32, ptr %code, align 4, !tbaa !4
  %and = and i32 %6, 128
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %if.then, label %if.else

if.then:                                          ; preds = %for.body
  call void @llvm.lifetime.start.p0(ptr %distance) #4
  %7 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %arrayidx = getelementptr inbounds i8, ptr %7, i64 0
  %8 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %conv1 = zext i8 %8 to i32
  %shl = shl i32 %conv1, 8
  %9 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %arrayidx2 = getelementptr inbounds i8, ptr %9, i64 1
  %10 = load i8, ptr %arrayidx2, align 1, !tbaa !11
  %conv3 = zext i8 %10 to i32
  %or = or i32 %shl, %conv3
  store i32 %or, ptr %distance, align 4, !tbaa !4
  %11 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %add.ptr4 = getelementptr inbounds i8, ptr %11, i64 2
  store ptr %add.ptr4, ptr %in.addr, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %length) #4
  %12 = load i32, ptr %code, align 4, !tbaa !4
  %and5 = and i32 %12, 127
  store i32 %and5, ptr %length, align 4, !tbaa !4
  br label %for.cond6

for.cond6:                                        ; preds = %for.inc, %if.then
  %13 = load i32, ptr %length, align 4, !tbaa !4
  %cmp7 = icmp sgt i32 %13, 0
  br i1 %cmp7, label %for.body10, label %for.cond.cleanup9

for.cond.cleanup9:                                ; preds = %for.cond6
  store i32 4, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %length) #4
  br label %for.end

for.body10:                                       ; preds = %for.cond6
  %14 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %15 = load i32, ptr %distance, align 4, !tbaa !4
  %sub = sub nsw i32 0, %15
  %idxprom = sext i32 %sub to i64
  %arrayidx11 = getelementptr inbounds i8, ptr %14, i64 %idxprom
  %16 = load i8, ptr %arrayidx11, align 1, !tbaa !11
  %17 = load ptr, ptr %out.addr, align 8, !tbaa !8
  store i8 %16, ptr %17, align 1, !tbaa !11
  br label %for.inc

for.inc:                                          ; preds = %for.body10
  %18 = load i32, ptr %length, align 4, !tbaa !4
  %dec = add nsw i32 %18, -1
  store i32 %dec, ptr %length, align 4, !tbaa !4
  %19 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %incdec.ptr12 = getelementptr inbounds nuw i8, ptr %19, i32 1
  store ptr %incdec.ptr12, ptr %out.addr, align 8, !tbaa !8
  br label %for.cond6, !llvm.loop !17

for.end:                                          ; preds = %for.cond.cleanup9
  call void @llvm.lifetime.end.p0(ptr %distance) #4
  br label %if.end

if.else:                                          ; preds = %for.body
  %20 = load i32, ptr %code, align 4, !tbaa !4
  %conv13 = trunc i32 %20 to i8
  %21 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %incdec.ptr14 = getelementptr inbounds nuw i8, ptr %21, i32 1
  store ptr %incdec.ptr14, ptr %out.addr, align 8, !tbaa !8
  store i8 %conv13, ptr %21, align 1, !tbaa !11
  br label %if.end

if.end:                                           ; preds = %if.else, %for.end
  call void @llvm.lifetime.end.p0(ptr %code) #4
  br label %for.cond, !llvm.loop !18

for.end15:                                        ; preds = %for.cond.cleanup
  ret void
}

declare i32 @printf(ptr noundef, ...) #2

; Function Attrs: nounwind willreturn memory(read)
declare i32 @memcmp(ptr noundef, ptr noundef, i64 noundef) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind willreturn memory(read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }
attributes #5 = { nounwind willreturn memory(read) }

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
!8 = !{!9, !9, i64 0}
!9 = !{!"p1 omnipotent char", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{!6, !6, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = distinct !{!14, !13}
!15 = distinct !{!15, !13}
!16 = distinct !{!16, !13}
!17 = distinct !{!17, !13}
!18 = distinct !{!18, !13}
