; ModuleID = 'tokens.c'
source_filename = "tokens.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.totals = type { i32, i32, i32, i32, i32 }

@sample = internal constant [203 x i8] c"// the area of a ring, from its two radii\0Alet inner = 12.75 ; let outer = 140 ;\0Alet area = 3.14159 * ( outer * outer - inner * inner ) / 1 ;\0Aprint ( \22the \\\22ring\\\22 covers\22 , area , \22square metres\\n\22 ) ;\0A\00", align 16
@.str = private unnamed_addr constant [53 x i8] c"%u words %u numbers %u strings %u comments %u marks\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %retval = alloca i32, align 4
  %t = alloca %struct.totals, align 4
  %round = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %t) #4
  call void @llvm.memset.p0.i64(ptr align 4 %t, i8 0, i64 20, i1 false)
  call void @llvm.lifetime.start.p0(ptr %round) #4
  store i32 0, ptr %round, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %round, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 300
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %round) #4
  br label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %round, align 4, !tbaa !4
  %rem = srem i32 %1, 40
  %idx.ext = sext i32 %rem to i64
  %add.ptr = getelementptr inbounds i8, ptr @sample, i64 %idx.ext
  call void @scan(ptr noundef %add.ptr, ptr noundef %t)
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %2 = load i32, ptr %round, align 4, !tbaa !4
  %inc = add nsw i32 %2, 1
  store i32 %inc, ptr %round, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond.cleanup
  %words = getelementptr inbounds nuw %struct.totals, ptr %t, i32 0, i32 0
  %3 = load i32, ptr %words, align 4, !tbaa !10
  %numbers = getelementptr inbounds nuw %struct.totals, ptr %t, i32 0, i32 1
  %4 = load i32, ptr %numbers, align 4, !tbaa !12
  %strings = getelementptr inbounds nuw %struct.totals, ptr %t, i32 0, i32 2
  %5 = load i32, ptr %strings, align 4, !tbaa !13
  %comments = getelementptr inbounds nuw %struct.totals, ptr %t, i32 0, i32 3
  %6 = load i32, ptr %comments, align 4, !tbaa !14
  %marks = getelementptr inbounds nuw %struct.totals, ptr %t, i32 0, i32 4
  %7 = load i32, ptr %marks, align 4, !tbaa !15
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %3, i32 noundef %4, i32 noundef %5, i32 noundef %6, i32 noundef %7)
  call void @llvm.lifetime.end.p0(ptr %t) #4
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: nounwind uwtable
define internal void @scan(ptr noundef %text, ptr noundef %t) #0 {
entry:
  %text.addr = alloca ptr, align 8
  %t.addr = alloca ptr, align 8
  %state = alloca i32, align 4
  %c = alloca i8, align 1
  store ptr %text, ptr %text.addr, align 8, !tbaa !16
  store ptr %t, ptr %t.addr, align 8, !tbaa !19
  call void @llvm.lifetime.start.p0(ptr %state) #4
  store i32 0, ptr %state, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %c) #4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load ptr, ptr %text.addr, align 8, !tbaa !16
  %1 = load i8, ptr %0, align 1, !tbaa !21
  store i8 %1, ptr %c, align 1, !tbaa !21
  %conv = sext i8 %1 to i32
  %cmp = icmp ne i32 %conv, 0
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %c) #4
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load i32, ptr %state, align 4, !tbaa !4
  switch i32 %2, label %sw.epilog [
    i32 0, label %sw.bb
    i32 1, label %sw.bb35
    i32 2, label %sw.bb42
    i32 3, label %sw.bb58
    i32 4, label %sw.bb70
    i32 5, label %sw.bb83
    i32 6, label %sw.bb84
    i32 7, label %sw.bb93
  ]

sw.bb:                                            ; preds = %for.body
  %3 = load i8, ptr %c, align 1, !tbaa !21
  %conv2 = sext i8 %3 to i32
  %cmp3 = icmp sge i32 %conv2, 97
  br i1 %cmp3, label %land.lhs.true, label %if.else

land.lhs.true:                                    ; preds = %sw.bb
  %4 = load i8, ptr %c, align 1, !tbaa !21
  %conv5 = sext i8 %4 to i32
  %cmp6 = icmp sle i32 %conv5, 122
  br i1 %cmp6, label %if.then, label %if.else

if.then:                                          ; preds = %land.lhs.true
  store i32 1, ptr %state, align 4, !tbaa !4
  br label %if.end34

if.else:                                          ; preds = %land.lhs.true, %sw.bb
  %5 = load i8, ptr %c, align 1, !tbaa !21
  %conv8 = sext i8 %5 to i32
  %cmp9 = icmp sge i32 %conv8, 48
  br i1 %cmp9, label %land.lhs.true11, label %if.else16

land.lhs.true11:                                  ; preds = %if.else
  %6 = load i8, ptr %c, align 1, !tbaa !21
  %conv12 = sext i8 %6 to i32
  %cmp13 = icmp sle i32 %conv12, 57
  br i1 %cmp13, label %if.then15, label %if.else16

if.then15:                                        ; preds = %land.lhs.true11
  store i32 2, ptr %state, align 4, !tbaa !4
  br label %if.end33

if.else16:                                        ; preds = %land.lhs.true11, %if.else
  %7 = load i8, ptr %c, align 1, !tbaa !21
  %conv17 = sext i8 %7 to i32
  %cmp18 = icmp eq i32 %conv17, 34
  br i1 %cmp18, label %if.then20, label %if.else21

if.then20:                                        ; preds = %if.else16
  store i32 4, ptr %state, align 4, !tbaa !4
  br label %if.end32

if.else21:                                        ; preds = %if.else16
  %8 = load i8, ptr %c, align 1, !tbaa !21
  %conv22 = sext i8 %8 to i32
  %cmp23 = icmp eq i32 %conv22, 47
  br i1 %cmp23, label %if.then25, label %if.else26

if.then25:                                        ; preds = %if.else21
  store i32 6, ptr %state, align 4, !tbaa !4
  br label %if.end31

if.else26:                                        ; preds = %if.else21
  %9 = load i8, ptr %c, align 1, !tbaa !21
  %conv27 = sext i8 %9 to i32
  %cmp28 = icmp sgt i32 %conv27, 32
  br i1 %cmp28, label %if.then30, label %if.end

if.then30:                                        ; preds = %if.else26
  %10 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %marks = getelementptr inbounds nuw %struct.totals, ptr %10, i32 0, i32 4
  %11 = load i32, ptr %marks, align 4, !tbaa !15
  %inc = add i32 %11, 1
  store i32 %inc, ptr %marks, align 4, !tbaa !15
  br label %if.end

if.end:                                           ; preds = %if.then30, %if.else26
  br label %if.end31

if.end31:                                         ; preds = %if.end, %if.then25
  br label %if.end32

if.end32:                                         ; preds = %if.end31, %if.then20
  br label %if.end33

if.end33:                                         ; preds = %if.end32, %if.then15
  br label %if.end34

if.end34:                                         ; preds = %if.end33, %if.then
  br label %sw.epilog

sw.bb35:                                          ; preds = %for.body
  %12 = load i8, ptr %c, align 1, !tbaa !21
  %conv36 = sext i8 %12 to i32
  %cmp37 = icmp slt i32 %conv36, 97
  br i1 %cmp37, label %if.then39, label %if.end41

if.then39:                                        ; preds = %sw.bb35
  %13 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %words = getelementptr inbounds nuw %struct.totals, ptr %13, i32 0, i32 0
  %14 = load i32, ptr %words, align 4, !tbaa !10
  %inc40 = add i32 %14, 1
  store i32 %inc40, ptr %words, align 4, !tbaa !10
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end41

if.end41:                                         ; preds = %if.then39, %sw.bb35
  br label %sw.epilog

sw.bb42:                                          ; preds = %for.body
  %15 = load i8, ptr %c, align 1, !tbaa !21
  %conv43 = sext i8 %15 to i32
  %cmp44 = icmp eq i32 %conv43, 46
  br i1 %cmp44, label %if.then46, label %if.else47

if.then46:                                        ; preds = %sw.bb42
  store i32 3, ptr %state, align 4, !tbaa !4
  br label %if.end57

if.else47:                                        ; preds = %sw.bb42
  %16 = load i8, ptr %c, align 1, !tbaa !21
  %conv48 = sext i8 %16 to i32
  %cmp49 = icmp slt i32 %conv48, 48
  br i1 %cmp49, label %if.then54, label %lor.lhs.false

lor.lhs.false:                                    ; preds = %if.else47
  %17 = load i8, ptr %c, align 1, !tbaa !21
  %conv51 = sext i8 %17 to i32
  %cmp52 = icmp sgt i32 %conv51, 57
  br i1 %cmp52, label %if.then54, label %if.end56

if.then54:                                        ; preds = %lor.lhs.false, %if.else47
  %18 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %numbers = getelementptr inbounds nuw %struct.totals, ptr %18, i32 0, i32 1
  %19 = load i32, ptr %numbers, align 4, !tbaa !12
  %inc55 = add i32 %19, 1
  store i32 %inc55, ptr %numbers, align 4, !tbaa !12
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end56

if.end56:                                         ; preds = %if.then54, %lor.lhs.false
  br label %if.end57

if.end57:                                         ; preds = %if.end56, %if.then46
  br label %sw.epilog

sw.bb58:                                          ; preds = %for.body
  %20 = load i8, ptr %c, align 1, !tbaa !21
  %conv59 = sext i8 %20 to i32
  %cmp60 = icmp slt i32 %conv59, 48
  br i1 %cmp60, label %if.then66, label %lor.lhs.false62

lor.lhs.false62:                                  ; preds = %sw.bb58
  %21 = load i8, ptr %c, align 1, !tbaa !21
  %conv63 = sext i8 %21 to i32
  %cmp64 = icmp sgt i32 %conv63, 57
  br i1 %cmp64, label %if.then66, label %if.end69

if.then66:                                        ; preds = %lor.lhs.false62, %sw.bb58
  %22 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %numbers67 = getelementptr inbounds nuw %struct.totals, ptr %22, i32 0, i32 1
  %23 = load i32, ptr %numbers67, align 4, !tbaa !12
  %inc68 = add i32 %23, 1
  store i32 %inc68, ptr %numbers67, align 4, !tbaa !12
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end69

if.end69:                                         ; preds = %if.then66, %lor.lhs.false62
  br label %sw.epilog

sw.bb70:                                          ; preds = %for.body
  %24 = load i8, ptr %c, align 1, !tbaa !21
  %conv71 = sext i8 %24 to i32
  %cmp72 = icmp eq i32 %conv71, 92
  br i1 %cmp72, label %if.then74, label %if.else75

if.then74:                                        ; preds = %sw.bb70
  store i32 5, ptr %state, align 4, !tbaa !4
  br label %if.end82

if.else75:                                        ; preds = %sw.bb70
  %25 = load i8, ptr %c, align 1, !tbaa !21
  %conv76 = sext i8 %25 to i32
  %cmp77 = icmp eq i32 %conv76, 34
  br i1 %cmp77, label %if.then79, label %if.end81

if.then79:                                        ; preds = %if.else75
  %26 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %strings = getelementptr inbounds nuw %struct.totals, ptr %26, i32 0, i32 2
  %27 = load i32, ptr %strings, align 4, !tbaa !13
  %inc80 = add i32 %27, 1
  store i32 %inc80, ptr %strings, align 4, !tbaa !13
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end81

if.end81:                                         ; preds = %if.then79, %if.else75
  br label %if.end82

if.end82:                                         ; preds = %if.end81, %if.then74
  br label %sw.epilog

sw.bb83:                                          ; preds = %for.body
  store i32 4, ptr %state, align 4, !tbaa !4
  br label %sw.epilog

sw.bb84:                                          ; preds = %for.body
  %28 = load i8, ptr %c, align 1, !tbaa !21
  %conv85 = sext i8 %28 to i32
  %cmp86 = icmp eq i32 %conv85, 47
  br i1 %cmp86, label %if.then88, label %if.else89

if.then88:                                        ; preds = %sw.bb84
  store i32 7, ptr %state, align 4, !tbaa !4
  br label %if.end92

if.else89:                                        ; preds = %sw.bb84
  %29 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %marks90 = getelementptr inbounds nuw %struct.totals, ptr %29, i32 0, i32 4
  %30 = load i32, ptr %marks90, align 4, !tbaa !15
  %inc91 = add i32 %30, 1
  store i32 %inc91, ptr %marks90, align 4, !tbaa !15
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end92

if.end92:                                         ; preds = %if.else89, %if.then88
  br label %sw.epilog

sw.bb93:                                          ; preds = %for.body
  %31 = load i8, ptr %c, align 1, !tbaa !21
  %conv94 = sext i8 %31 to i32
  %cmp95 = icmp eq i32 %conv94, 10
  br i1 %cmp95, label %if.then97, label %if.end99

if.then97:                                        ; preds = %sw.bb93
  %32 = load ptr, ptr %t.addr, align 8, !tbaa !19
  %comments = getelementptr inbounds nuw %struct.totals, ptr %32, i32 0, i32 3
  %33 = load i32, ptr %comments, align 4, !tbaa !14
  %inc98 = add i32 %33, 1
  store i32 %inc98, ptr %comments, align 4, !tbaa !14
  store i32 0, ptr %state, align 4, !tbaa !4
  br label %if.end99

if.end99:                                         ; preds = %if.then97, %sw.bb93
  br label %sw.epilog

sw.epilog:                                        ; preds = %for.body, %if.end99, %if.end92, %sw.bb83, %if.end82, %if.end69, %if.end57, %if.end41, %if.end34
  br label %for.inc

for.inc:                                          ; preds = %sw.epilog
  %34 = load ptr, ptr %text.addr, align 8, !tbaa !16
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %34, i32 1
  store ptr %incdec.ptr, ptr %text.addr, align 8, !tbaa !16
  br label %for.cond, !llvm.loop !22

for.end:                                          ; preds = %for.cond.cleanup
  call void @llvm.lifetime.end.p0(ptr %state) #4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare i32 @printf(ptr noundef, ...) #3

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
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!11, !5, i64 0}
!11 = !{!"totals", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12, !5, i64 16}
!12 = !{!11, !5, i64 4}
!13 = !{!11, !5, i64 8}
!14 = !{!11, !5, i64 12}
!15 = !{!11, !5, i64 16}
!16 = !{!17, !17, i64 0}
!17 = !{!"p1 omnipotent char", !18, i64 0}
!18 = !{!"any pointer", !6, i64 0}
!19 = !{!20, !20, i64 0}
!20 = !{!"p1 _ZTS6totals", !18, i64 0}
!21 = !{!6, !6, i64 0}
!22 = distinct !{!22, !9}
