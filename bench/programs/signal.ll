; ModuleID = '<stdin>'
source_filename = "signal.2d9d2720eacdae3c-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_170bd77fefd614f3b13d564f71826857 = private unnamed_addr constant [10 x i8] c"signal.rs\00", align 1
@alloc_ff92be5d03ac8736021a8e6de0f40171 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00\13\00\00\00\09\00\00\00" }>, align 8
@alloc_10a358e11a01fc625f41819401eb593b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\00\16\00\00\00" }>, align 8
@alloc_07b96672bb701c846a82b24d400a8da0 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\00%\00\00\00" }>, align 8
@alloc_087be9680928d72cf37be1ac90223f89 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\004\00\00\00" }>, align 8
@alloc_6223e26456ca34f85cf888176dd532e9 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\00\09\00\00\00" }>, align 8
@alloc_439d3ec25ee8a1c068aa6f3bea554e03 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00%\00\00\00 \00\00\00" }>, align 8
@alloc_a438aae921085c2714927473e457c669 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_170bd77fefd614f3b13d564f71826857, [16 x i8] c"\09\00\00\00\00\00\00\00%\00\00\002\00\00\00" }>, align 8
@alloc_02e2e27ebe6b52d90f99a259a3e677f4 = private unnamed_addr constant [6 x i8] c"%08x\0A\00", align 1
@anon.58baeeae7d5fe476157d296c9f08f803.136 = private unnamed_addr constant [55 x i8] c" index out of bounds: the len is \C0\12 but the index is \C0\00", align 1
@anon.58baeeae7d5fe476157d296c9f08f803.147 = private unnamed_addr constant [200 x i8] c"00010203040506070809101112131415161718192021222324252627282930313233343536373839404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899", align 1

; Function Attrs: noreturn nounwind nonlazybind uwtable
define internal void @_RNvCsfLfy6EI15iL_7___rustc17rust_begin_unwind(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) %_1) unnamed_addr #0 {
start:
  call void @abort() #15
  unreachable
}

; Function Attrs: noinline nounwind nonlazybind uwtable
define internal void @_ZN6signal4fill17hb231d29fd3347e47E(ptr noalias noundef nonnull align 4 %samples.0, i64 noundef range(i64 0, 2305843009213693952) %samples.1, i64 noundef %count) unnamed_addr #1 {
start:
  %i = alloca [8 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %i)
  store i64 0, ptr %i, align 8
  br label %bb1

bb1:                                              ; preds = %bb3, %start
  %_5 = load i64, ptr %i, align 8, !noundef !5
  %_4 = icmp ult i64 %_5, %count
  br i1 %_4, label %bb2, label %bb4

bb4:                                              ; preds = %bb1
  call void @llvm.lifetime.end.p0(ptr %i)
  ret void

bb2:                                              ; preds = %bb1
  %_8 = load i64, ptr %i, align 8, !noundef !5
  %_7 = trunc i64 %_8 to i32
  %_6 = mul i32 %_7, -1640531535
  %_9 = load i64, ptr %i, align 8, !noundef !5
  %_11 = icmp ult i64 %_9, %samples.1
  br i1 %_11, label %bb3, label %panic

bb3:                                              ; preds = %bb2
  %0 = getelementptr inbounds nuw i32, ptr %samples.0, i64 %_9
  %1 = lshr i32 %_6, 20
  store i32 %1, ptr %0, align 4
  %2 = load i64, ptr %i, align 8, !noundef !5
  %3 = add i64 %2, 1
  store i64 %3, ptr %i, align 8
  br label %bb1

panic:                                            ; preds = %bb2
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_9, i64 noundef %samples.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ff92be5d03ac8736021a8e6de0f40171) #16
  unreachable
}

; Function Attrs: noinline nounwind nonlazybind uwtable
define internal void @_ZN6signal8low_pass17ha64036a21612730dE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %input.0, i64 noundef range(i64 0, 2305843009213693952) %input.1, ptr noalias noundef nonnull align 4 %output.0, i64 noundef range(i64 0, 2305843009213693952) %output.1, i64 noundef %count) unnamed_addr #1 {
start:
  %i = alloca [8 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %i)
  store i64 0, ptr %i, align 8
  br label %bb1

bb1:                                              ; preds = %bb6, %start
  %_6 = load i64, ptr %i, align 8, !noundef !5
  %_5 = icmp ult i64 %_6, %count
  br i1 %_5, label %bb2, label %bb7

bb7:                                              ; preds = %bb1
  call void @llvm.lifetime.end.p0(ptr %i)
  ret void

bb2:                                              ; preds = %bb1
  %_10 = load i64, ptr %i, align 8, !noundef !5
  %_12 = icmp ult i64 %_10, %input.1
  br i1 %_12, label %bb3, label %panic

bb3:                                              ; preds = %bb2
  %0 = getelementptr inbounds nuw i32, ptr %input.0, i64 %_10
  %_9 = load i32, ptr %0, align 4, !noundef !5
  %_16 = load i64, ptr %i, align 8, !noundef !5
  %_15 = add i64 %_16, 1
  %_17 = icmp ult i64 %_15, %input.1
  br i1 %_17, label %bb4, label %panic1

panic:                                            ; preds = %bb2
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_10, i64 noundef %input.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_10a358e11a01fc625f41819401eb593b) #16
  unreachable

bb4:                                              ; preds = %bb3
  %1 = getelementptr inbounds nuw i32, ptr %input.0, i64 %_15
  %_14 = load i32, ptr %1, align 4, !noundef !5
  %_13 = mul i32 2, %_14
  %_8 = add i32 %_9, %_13
  %_20 = load i64, ptr %i, align 8, !noundef !5
  %_19 = add i64 %_20, 2
  %_21 = icmp ult i64 %_19, %input.1
  br i1 %_21, label %bb5, label %panic2

panic1:                                           ; preds = %bb3
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_15, i64 noundef %input.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_07b96672bb701c846a82b24d400a8da0) #16
  unreachable

bb5:                                              ; preds = %bb4
  %2 = getelementptr inbounds nuw i32, ptr %input.0, i64 %_19
  %_18 = load i32, ptr %2, align 4, !noundef !5
  %_7 = add i32 %_8, %_18
  %_22 = load i64, ptr %i, align 8, !noundef !5
  %_24 = icmp ult i64 %_22, %output.1
  br i1 %_24, label %bb6, label %panic3

panic2:                                           ; preds = %bb4
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_19, i64 noundef %input.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_087be9680928d72cf37be1ac90223f89) #16
  unreachable

bb6:                                              ; preds = %bb5
  %3 = getelementptr inbounds nuw i32, ptr %output.0, i64 %_22
  %4 = udiv i32 %_7, 4
  store i32 %4, ptr %3, align 4
  %5 = load i64, ptr %i, align 8, !noundef !5
  %6 = add i64 %5, 1
  store i64 %6, ptr %i, align 8
  br label %bb1

panic3:                                           ; preds = %bb5
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_22, i64 noundef %output.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_6223e26456ca34f85cf888176dd532e9) #16
  unreachable
}

; Function Attrs: noinline nounwind nonlazybind uwtable
define internal noundef i32 @_ZN6signal9correlate17h3838a1a8079fc49cE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %b.0, i64 noundef range(i64 0, 2305843009213693952) %b.1, i64 noundef %count) unnamed_addr #1 {
start:
  %i = alloca [8 x i8], align 8
  %sum = alloca [4 x i8], align 4
  call void @llvm.lifetime.start.p0(ptr %i)
  store i64 0, ptr %i, align 8
  store i32 0, ptr %sum, align 4
  br label %bb1

bb1:                                              ; preds = %bb4, %start
  %_6 = load i64, ptr %i, align 8, !noundef !5
  %_5 = icmp ult i64 %_6, %count
  br i1 %_5, label %bb2, label %bb5

bb5:                                              ; preds = %bb1
  call void @llvm.lifetime.end.p0(ptr %i)
  %0 = load i32, ptr %sum, align 4, !noundef !5
  ret i32 %0

bb2:                                              ; preds = %bb1
  %_10 = load i64, ptr %i, align 8, !noundef !5
  %_12 = icmp ult i64 %_10, %a.1
  br i1 %_12, label %bb3, label %panic

bb3:                                              ; preds = %bb2
  %1 = getelementptr inbounds nuw i32, ptr %a.0, i64 %_10
  %_9 = load i32, ptr %1, align 4, !noundef !5
  %_14 = load i64, ptr %i, align 8, !noundef !5
  %_16 = icmp ult i64 %_14, %b.1
  br i1 %_16, label %bb4, label %panic1

panic:                                            ; preds = %bb2
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_10, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_439d3ec25ee8a1c068aa6f3bea554e03) #16
  unreachable

bb4:                                              ; preds = %bb3
  %2 = getelementptr inbounds nuw i32, ptr %b.0, i64 %_14
  %_13 = load i32, ptr %2, align 4, !noundef !5
  %_8 = mul i32 %_9, %_13
  %3 = load i32, ptr %sum, align 4, !noundef !5
  %_7 = add i32 %3, %_8
  store i32 %_7, ptr %sum, align 4
  %4 = load i64, ptr %i, align 8, !noundef !5
  %5 = add i64 %4, 1
  store i64 %5, ptr %i, align 8
  br label %bb1

panic1:                                           ; preds = %bb3
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_14, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_a438aae921085c2714927473e457c669) #16
  unreachable
}

; Function Attrs: nounwind nonlazybind uwtable
define noundef i32 @main() unnamed_addr #2 {
start:
  %total = alloca [4 x i8], align 4
  %round = alloca [4 x i8], align 4
  %_3 = alloca [4008 x i8], align 4
  %b = alloca [4008 x i8], align 4
  %a = alloca [4008 x i8], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %_3, i8 0, i64 4008, i1 false)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %_3, i64 4008, i1 false)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %b, ptr align 4 %_3, i64 4008, i1 false)
  call void @_ZN6signal4fill17hb231d29fd3347e47E(ptr noalias noundef nonnull align 4 %a, i64 noundef 1002, i64 noundef 1002) #17
  call void @llvm.lifetime.start.p0(ptr %round)
  store i32 0, ptr %round, align 4
  store i32 0, ptr %total, align 4
  br label %bb2

bb2:                                              ; preds = %bb3, %start
  %_10 = load i32, ptr %round, align 4, !noundef !5
  %_9 = icmp slt i32 %_10, 12
  br i1 %_9, label %bb3, label %bb7

bb7:                                              ; preds = %bb2
  %0 = load i32, ptr %total, align 4, !noundef !5
  %_26 = call noundef i32 (ptr, ...) @printf(ptr noundef @alloc_02e2e27ebe6b52d90f99a259a3e677f4, i32 noundef %0) #18
  call void @llvm.lifetime.end.p0(ptr %round)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0

bb3:                                              ; preds = %bb2
  call void @_ZN6signal8low_pass17ha64036a21612730dE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %a, i64 noundef 1002, ptr noalias noundef nonnull align 4 %b, i64 noundef 1002, i64 noundef 1000) #17
  call void @_ZN6signal8low_pass17ha64036a21612730dE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %b, i64 noundef 1002, ptr noalias noundef nonnull align 4 %a, i64 noundef 1002, i64 noundef 1000) #17
  %_21 = call noundef i32 @_ZN6signal9correlate17h3838a1a8079fc49cE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %a, i64 noundef 1002, ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %b, i64 noundef 1002, i64 noundef 1000) #17
  %1 = load i32, ptr %total, align 4, !noundef !5
  %2 = xor i32 %1, %_21
  store i32 %2, ptr %total, align 4
  %3 = load i32, ptr %round, align 4, !noundef !5
  %4 = add i32 %3, 1
  store i32 %4, ptr %round, align 4
  br label %bb2
}

; Function Attrs: noreturn nounwind nonlazybind uwtable
declare void @abort() unnamed_addr #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #5

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i32 @printf(ptr noundef, ...) unnamed_addr #2

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #7

; Function Attrs: cold noinline noreturn nonlazybind uwtable
define internal void @_RNvNtCsgEmfK2I1SDS_4core9panicking9panic_fmt(ptr noundef nonnull %0, ptr noundef nonnull %1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) %2) unnamed_addr #8 {
  %4 = alloca [24 x i8], align 8
  %5 = alloca [16 x i8], align 8
  store ptr %0, ptr %5, align 8
  %6 = getelementptr inbounds nuw i8, ptr %5, i64 8
  store ptr %1, ptr %6, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %4)
  store ptr %5, ptr %4, align 8
  %7 = getelementptr inbounds nuw i8, ptr %4, i64 8
  store ptr %2, ptr %7, align 8
  %8 = getelementptr inbounds nuw i8, ptr %4, i64 16
  store i8 1, ptr %8, align 8
  %9 = getelementptr inbounds nuw i8, ptr %4, i64 17
  store i8 0, ptr %9, align 1
  call void @_RNvCsfLfy6EI15iL_7___rustc17rust_begin_unwind(ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(24) %4) #19
  unreachable
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read, inaccessiblemem: write) uwtable
define internal noundef i64 @_RNvNtNtCsgEmfK2I1SDS_4core3str5count14do_count_chars(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %0, i64 noundef %1) unnamed_addr #9 personality ptr @rust_eh_personality {
  %3 = ptrtoint ptr %0 to i64
  %4 = add i64 %3, 7
  %5 = and i64 %4, -8
  %6 = sub i64 %5, %3
  %7 = icmp ult i64 %6, 8
  tail call void @llvm.assume(i1 %7)
  %8 = icmp samesign ugt i64 %6, %1
  br i1 %8, label %47, label %9

9:                                                ; preds = %2
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 %6
  %11 = sub nuw nsw i64 %1, %6
  %12 = lshr i64 %11, 3
  %13 = and i64 %11, 7
  %14 = and i64 %11, 9223372036854775800
  %15 = getelementptr inbounds nuw i8, ptr %10, i64 %14
  %16 = icmp eq i64 %12, 0
  br i1 %16, label %47, label %17, !prof !6

17:                                               ; preds = %9
  %18 = icmp eq i64 %5, %3
  br i1 %18, label %29, label %19

19:                                               ; preds = %19, %17
  %20 = phi i64 [ %27, %19 ], [ 0, %17 ]
  %21 = phi i64 [ %26, %19 ], [ 0, %17 ]
  %22 = getelementptr inbounds nuw i8, ptr %0, i64 %20
  %23 = load i8, ptr %22, align 1, !alias.scope !7, !noundef !5
  %24 = icmp sgt i8 %23, -65
  %25 = zext i1 %24 to i64
  %26 = add i64 %21, %25
  %27 = add nuw nsw i64 %20, 1
  %28 = icmp eq i64 %27, %6
  br i1 %28, label %29, label %19

29:                                               ; preds = %19, %17
  %30 = phi i64 [ 0, %17 ], [ %26, %19 ]
  %31 = icmp ule i64 %30, %6
  tail call void @llvm.assume(i1 %31)
  %32 = icmp samesign eq i64 %13, 0
  br i1 %32, label %43, label %33

33:                                               ; preds = %33, %29
  %34 = phi i64 [ %41, %33 ], [ 0, %29 ]
  %35 = phi i64 [ %40, %33 ], [ 0, %29 ]
  %36 = getelementptr inbounds nuw i8, ptr %15, i64 %34
  %37 = load i8, ptr %36, align 1, !alias.scope !12, !noundef !5
  %38 = icmp sgt i8 %37, -65
  %39 = zext i1 %38 to i64
  %40 = add i64 %35, %39
  %41 = add nuw nsw i64 %34, 1
  %42 = icmp eq i64 %41, %13
  br i1 %42, label %43, label %33

43:                                               ; preds = %33, %29
  %44 = phi i64 [ 0, %29 ], [ %40, %33 ]
  %45 = icmp ule i64 %44, %13
  tail call void @llvm.assume(i1 %45)
  %46 = add nuw nsw i64 %44, %30
  br label %62

47:                                               ; preds = %9, %2
  %48 = icmp samesign eq i64 %1, 0
  br i1 %48, label %59, label %49

49:                                               ; preds = %49, %47
  %50 = phi i64 [ %57, %49 ], [ 0, %47 ]
  %51 = phi i64 [ %56, %49 ], [ 0, %47 ]
  %52 = getelementptr inbounds nuw i8, ptr %0, i64 %50
  %53 = load i8, ptr %52, align 1, !alias.scope !17, !noundef !5
  %54 = icmp sgt i8 %53, -65
  %55 = zext i1 %54 to i64
  %56 = add i64 %51, %55
  %57 = add nuw nsw i64 %50, 1
  %58 = icmp eq i64 %57, %1
  br i1 %58, label %59, label %49

59:                                               ; preds = %49, %47
  %60 = phi i64 [ 0, %47 ], [ %56, %49 ]
  %61 = icmp ule i64 %60, %1
  tail call void @llvm.assume(i1 %61)
  br label %147

62:                                               ; preds = %112, %43
  %63 = phi ptr [ %10, %43 ], [ %69, %112 ]
  %64 = phi i64 [ %12, %43 ], [ %70, %112 ]
  %65 = phi i64 [ %46, %43 ], [ %120, %112 ]
  %66 = icmp eq i64 %64, 0
  br i1 %66, label %147, label %67

67:                                               ; preds = %62
  %68 = tail call noundef i64 @llvm.umin.i64(i64 %64, i64 192)
  %69 = getelementptr inbounds nuw i64, ptr %63, i64 %68
  %70 = sub nuw nsw i64 %64, %68
  %71 = and i64 %68, 3
  %72 = shl nuw nsw i64 %68, 3
  %73 = and i64 %72, 2016
  %74 = getelementptr inbounds nuw i8, ptr %63, i64 %73
  %75 = icmp samesign eq i64 %73, 0
  br i1 %75, label %112, label %76

76:                                               ; preds = %76, %67
  %77 = phi ptr [ %110, %76 ], [ %63, %67 ]
  %78 = phi i64 [ %109, %76 ], [ 0, %67 ]
  %79 = load i64, ptr %77, align 8, !noundef !5
  %80 = xor i64 %79, -1
  %81 = lshr i64 %80, 7
  %82 = lshr i64 %79, 6
  %83 = or i64 %81, %82
  %84 = and i64 %83, 72340172838076673
  %85 = add i64 %84, %78
  %86 = getelementptr inbounds nuw i8, ptr %77, i64 8
  %87 = load i64, ptr %86, align 8, !noundef !5
  %88 = xor i64 %87, -1
  %89 = lshr i64 %88, 7
  %90 = lshr i64 %87, 6
  %91 = or i64 %89, %90
  %92 = and i64 %91, 72340172838076673
  %93 = add i64 %92, %85
  %94 = getelementptr inbounds nuw i8, ptr %77, i64 16
  %95 = load i64, ptr %94, align 8, !noundef !5
  %96 = xor i64 %95, -1
  %97 = lshr i64 %96, 7
  %98 = lshr i64 %95, 6
  %99 = or i64 %97, %98
  %100 = and i64 %99, 72340172838076673
  %101 = add i64 %100, %93
  %102 = getelementptr inbounds nuw i8, ptr %77, i64 24
  %103 = load i64, ptr %102, align 8, !noundef !5
  %104 = xor i64 %103, -1
  %105 = lshr i64 %104, 7
  %106 = lshr i64 %103, 6
  %107 = or i64 %105, %106
  %108 = and i64 %107, 72340172838076673
  %109 = add i64 %108, %101
  %110 = getelementptr inbounds nuw i8, ptr %77, i64 32
  %111 = icmp eq ptr %110, %74
  br i1 %111, label %112, label %76

112:                                              ; preds = %76, %67
  %113 = phi i64 [ 0, %67 ], [ %109, %76 ]
  %114 = and i64 %113, 71777214294589695
  %115 = lshr i64 %113, 8
  %116 = and i64 %115, 71777214294589695
  %117 = add nuw nsw i64 %116, %114
  %118 = mul i64 %117, 281479271743489
  %119 = lshr i64 %118, 48
  %120 = add i64 %119, %65
  %121 = icmp eq i64 %71, 0
  br i1 %121, label %62, label %122

122:                                              ; preds = %112
  %123 = and i64 %68, 252
  %124 = getelementptr inbounds nuw i64, ptr %63, i64 %123
  %125 = shl nuw nsw i64 %71, 3
  %126 = getelementptr inbounds nuw i8, ptr %124, i64 %125
  br label %127

127:                                              ; preds = %127, %122
  %128 = phi ptr [ %130, %127 ], [ %124, %122 ]
  %129 = phi i64 [ %137, %127 ], [ 0, %122 ]
  %130 = getelementptr inbounds nuw i8, ptr %128, i64 8
  %131 = load i64, ptr %128, align 8, !noundef !5
  %132 = xor i64 %131, -1
  %133 = lshr i64 %132, 7
  %134 = lshr i64 %131, 6
  %135 = or i64 %133, %134
  %136 = and i64 %135, 72340172838076673
  %137 = add i64 %136, %129
  %138 = icmp eq ptr %130, %126
  br i1 %138, label %139, label %127

139:                                              ; preds = %127
  %140 = and i64 %137, 71777214294589695
  %141 = lshr i64 %137, 8
  %142 = and i64 %141, 71777214294589695
  %143 = add nuw nsw i64 %142, %140
  %144 = mul i64 %143, 281479271743489
  %145 = lshr i64 %144, 48
  %146 = add i64 %145, %120
  br label %147

147:                                              ; preds = %139, %62, %59
  %148 = phi i64 [ %60, %59 ], [ %146, %139 ], [ %65, %62 ]
  ret i64 %148
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #10

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #11

; Function Attrs: nonlazybind uwtable
define internal noundef zeroext i1 @_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter12pad_integral(ptr noalias noundef align 8 captures(none) dereferenceable(24) %0, i1 noundef zeroext %1, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %2, i64 noundef %3, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %4, i64 noundef %5) unnamed_addr #12 personality ptr @rust_eh_personality {
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %8 = load i32, ptr %7, align 8
  %9 = and i32 %8, 2097152
  %10 = icmp eq i32 %9, 0
  %11 = select i1 %10, i32 1114112, i32 43
  %12 = lshr exact i32 %9, 21
  %13 = zext nneg i32 %12 to i64
  %14 = select i1 %1, i32 %11, i32 45
  %15 = select i1 %1, i64 %13, i64 1
  %16 = add i64 %15, %5
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %18 = and i32 %8, 8388608
  %19 = icmp eq i32 %18, 0
  br i1 %19, label %42, label %20

20:                                               ; preds = %6
  %21 = icmp ult i64 %3, 32
  br i1 %21, label %24, label %22

22:                                               ; preds = %20
  %23 = tail call noundef i64 @_RNvNtNtCsgEmfK2I1SDS_4core3str5count14do_count_chars(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %2, i64 noundef %3)
  br label %39

24:                                               ; preds = %20
  %25 = icmp samesign eq i64 %3, 0
  br i1 %25, label %36, label %26

26:                                               ; preds = %26, %24
  %27 = phi i64 [ %34, %26 ], [ 0, %24 ]
  %28 = phi i64 [ %33, %26 ], [ 0, %24 ]
  %29 = getelementptr inbounds nuw i8, ptr %2, i64 %27
  %30 = load i8, ptr %29, align 1, !alias.scope !22, !noundef !5
  %31 = icmp sgt i8 %30, -65
  %32 = zext i1 %31 to i64
  %33 = add i64 %28, %32
  %34 = add nuw nsw i64 %27, 1
  %35 = icmp eq i64 %34, %3
  br i1 %35, label %36, label %26

36:                                               ; preds = %26, %24
  %37 = phi i64 [ 0, %24 ], [ %33, %26 ]
  %38 = icmp ule i64 %37, %3
  tail call void @llvm.assume(i1 %38)
  br label %39

39:                                               ; preds = %36, %22
  %40 = phi i64 [ %37, %36 ], [ %23, %22 ]
  %41 = add i64 %40, %16
  br label %42

42:                                               ; preds = %39, %6
  %43 = phi ptr [ %2, %39 ], [ null, %6 ]
  %44 = phi i64 [ %41, %39 ], [ %16, %6 ]
  %45 = getelementptr inbounds nuw i8, ptr %0, i64 20
  %46 = load i16, ptr %45, align 4, !noundef !5
  %47 = zext i16 %46 to i64
  %48 = icmp ult i64 %44, %47
  br i1 %48, label %49, label %52

49:                                               ; preds = %42
  %50 = and i32 %8, 16777216
  %51 = icmp eq i32 %50, 0
  br i1 %51, label %57, label %81

52:                                               ; preds = %42
  %53 = load ptr, ptr %0, align 8
  %54 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %55 = load ptr, ptr %54, align 8
  %56 = tail call fastcc noundef zeroext i1 @_RNvNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB7_9Formatter12pad_integral12write_prefix(ptr %53, ptr %55, i32 noundef %14, ptr noalias noundef readonly align 1 captures(address, read_provenance) %43, i64 %3) #20
  br i1 %56, label %127, label %123

57:                                               ; preds = %49
  %58 = trunc nuw i64 %44 to i16
  %59 = sub i16 %46, %58
  tail call void @llvm.experimental.noalias.scope.decl(metadata !27)
  %60 = lshr i32 %8, 29
  %61 = and i32 %60, 3
  %62 = and i32 %8, 2097151
  %63 = icmp samesign ult i32 %62, 1114112
  tail call void @llvm.assume(i1 %63)
  switch i32 %61, label %64 [
    i32 0, label %68
    i32 1, label %65
    i32 2, label %66
    i32 3, label %65
  ]

64:                                               ; preds = %57
  unreachable

65:                                               ; preds = %57, %57
  br label %68

66:                                               ; preds = %57
  %67 = lshr i16 %59, 1
  br label %68

68:                                               ; preds = %66, %65, %57
  %69 = phi i16 [ %67, %66 ], [ %59, %65 ], [ 0, %57 ]
  %70 = load ptr, ptr %0, align 8, !alias.scope !27
  %71 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %72 = load ptr, ptr %71, align 8, !alias.scope !27
  %73 = getelementptr inbounds nuw i8, ptr %72, i64 32
  br label %74

74:                                               ; preds = %77, %68
  %75 = phi i16 [ 0, %68 ], [ %78, %77 ]
  %76 = icmp eq i16 %75, %69
  br i1 %76, label %90, label %77

77:                                               ; preds = %74
  %78 = add i16 %75, 1
  %79 = load ptr, ptr %73, align 8, !invariant.load !5, !noalias !27, !nonnull !5
  %80 = tail call noundef zeroext i1 %79(ptr noundef nonnull align 1 %70, i32 noundef %62) #21, !noalias !27
  br i1 %80, label %127, label %74

81:                                               ; preds = %49
  %82 = load i64, ptr %17, align 8
  %83 = trunc i64 %82 to i32
  %84 = and i32 %83, -1612709888
  %85 = or disjoint i32 %84, 536870960
  store i32 %85, ptr %17, align 8
  %86 = load ptr, ptr %0, align 8
  %87 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %88 = load ptr, ptr %87, align 8
  %89 = tail call fastcc noundef zeroext i1 @_RNvNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB7_9Formatter12pad_integral12write_prefix(ptr %86, ptr %88, i32 noundef %14, ptr noalias noundef readonly align 1 captures(address, read_provenance) %43, i64 %3) #20
  br i1 %89, label %127, label %107

90:                                               ; preds = %74
  %91 = sub i16 %59, %69
  %92 = tail call fastcc noundef zeroext i1 @_RNvNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB7_9Formatter12pad_integral12write_prefix(ptr %70, ptr %72, i32 noundef %14, ptr noalias noundef readonly align 1 captures(address, read_provenance) %43, i64 %3) #20
  br i1 %92, label %127, label %93

93:                                               ; preds = %90
  %94 = getelementptr inbounds nuw i8, ptr %72, i64 24
  %95 = load ptr, ptr %94, align 8, !invariant.load !5, !nonnull !5
  %96 = tail call noundef zeroext i1 %95(ptr noundef nonnull align 1 %70, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %4, i64 noundef %5) #21
  br i1 %96, label %127, label %97

97:                                               ; preds = %100, %93
  %98 = phi i16 [ %101, %100 ], [ 0, %93 ]
  %99 = icmp eq i16 %98, %91
  br i1 %99, label %104, label %100

100:                                              ; preds = %97
  %101 = add i16 %98, 1
  %102 = load ptr, ptr %73, align 8, !invariant.load !5, !nonnull !5
  %103 = tail call noundef zeroext i1 %102(ptr noundef nonnull align 1 %70, i32 noundef range(i32 0, 1114112) %62) #21
  br i1 %103, label %104, label %97

104:                                              ; preds = %100, %97
  %105 = phi i16 [ %91, %97 ], [ %98, %100 ]
  %106 = icmp ult i16 %105, %91
  br label %127

107:                                              ; preds = %81
  %108 = trunc nuw i64 %44 to i16
  %109 = sub i16 %46, %108
  %110 = getelementptr inbounds nuw i8, ptr %88, i64 32
  br label %111

111:                                              ; preds = %114, %107
  %112 = phi i16 [ 0, %107 ], [ %115, %114 ]
  %113 = icmp eq i16 %112, %109
  br i1 %113, label %118, label %114

114:                                              ; preds = %111
  %115 = add i16 %112, 1
  %116 = load ptr, ptr %110, align 8, !invariant.load !5, !noalias !30, !nonnull !5
  %117 = tail call noundef zeroext i1 %116(ptr noundef nonnull align 1 %86, i32 noundef 48) #21, !noalias !30
  br i1 %117, label %127, label %111

118:                                              ; preds = %111
  %119 = getelementptr inbounds nuw i8, ptr %88, i64 24
  %120 = load ptr, ptr %119, align 8, !invariant.load !5, !nonnull !5
  %121 = tail call noundef zeroext i1 %120(ptr noundef nonnull align 1 %86, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %4, i64 noundef %5) #21
  br i1 %121, label %127, label %122

122:                                              ; preds = %118
  store i64 %82, ptr %17, align 8
  br label %127

123:                                              ; preds = %52
  %124 = getelementptr inbounds nuw i8, ptr %55, i64 24
  %125 = load ptr, ptr %124, align 8, !invariant.load !5, !nonnull !5
  %126 = tail call noundef zeroext i1 %125(ptr noundef nonnull align 1 %53, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %4, i64 noundef %5) #21
  br label %127

127:                                              ; preds = %123, %122, %118, %114, %104, %93, %90, %81, %77, %52
  %128 = phi i1 [ true, %77 ], [ %126, %123 ], [ false, %122 ], [ true, %52 ], [ true, %90 ], [ %106, %104 ], [ true, %93 ], [ true, %81 ], [ true, %118 ], [ true, %114 ]
  ret i1 %128
}

; Function Attrs: noinline nonlazybind uwtable
define internal fastcc noundef zeroext i1 @_RNvNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB7_9Formatter12pad_integral12write_prefix(ptr %0, ptr readonly captures(address_is_null) %1, i32 noundef range(i32 43, 1114113) %2, ptr noalias noundef readonly align 1 captures(address, read_provenance) %3, i64 %4) unnamed_addr #13 {
  %6 = icmp eq i32 %2, 1114112
  br i1 %6, label %13, label %7

7:                                                ; preds = %5
  %8 = icmp ne ptr %0, null
  tail call void @llvm.assume(i1 %8)
  %9 = icmp ne ptr %1, null
  tail call void @llvm.assume(i1 %9)
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %11 = load ptr, ptr %10, align 8, !invariant.load !5, !nonnull !5
  %12 = tail call noundef zeroext i1 %11(ptr noundef nonnull align 1 %0, i32 noundef %2) #21
  br i1 %12, label %15, label %13

13:                                               ; preds = %7, %5
  %14 = icmp eq ptr %3, null
  br i1 %14, label %15, label %17

15:                                               ; preds = %17, %13, %7
  %16 = phi i1 [ true, %7 ], [ %22, %17 ], [ false, %13 ]
  ret i1 %16

17:                                               ; preds = %13
  %18 = icmp ne ptr %0, null
  tail call void @llvm.assume(i1 %18)
  %19 = icmp ne ptr %1, null
  tail call void @llvm.assume(i1 %19)
  %20 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %21 = load ptr, ptr %20, align 8, !invariant.load !5, !nonnull !5
  %22 = tail call noundef zeroext i1 %21(ptr noundef nonnull align 1 %0, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %3, i64 noundef %4) #21
  br label %15
}

; Function Attrs: nonlazybind uwtable
define internal noundef zeroext i1 @_RNvXsi_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impjNtB9_7Display3fmt(ptr noalias noundef readonly align 8 captures(none) dereferenceable(8) %0, ptr noalias noundef align 8 captures(none) dereferenceable(24) %1) unnamed_addr #12 personality ptr @rust_eh_personality {
  %3 = alloca [20 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr nonnull %3)
  %4 = load i64, ptr %0, align 8, !noundef !5
  tail call void @llvm.experimental.noalias.scope.decl(metadata !33)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !36)
  %5 = icmp ugt i64 %4, 999
  br i1 %5, label %10, label %6

6:                                                ; preds = %10, %2
  %7 = phi i64 [ %4, %2 ], [ %16, %10 ]
  %8 = phi i64 [ 20, %2 ], [ %14, %10 ]
  %9 = icmp samesign ugt i64 %7, 9
  br i1 %9, label %38, label %54

10:                                               ; preds = %10, %2
  %11 = phi i64 [ %14, %10 ], [ 20, %2 ]
  %12 = phi i64 [ %16, %10 ], [ %4, %2 ]
  %13 = icmp ne i64 %11, 0
  tail call void @llvm.assume(i1 %13)
  %14 = add nsw i64 %11, -4
  %15 = urem i64 %12, 10000
  %16 = udiv i64 %12, 10000
  %17 = trunc nuw nsw i64 %15 to i16
  %18 = urem i16 %17, 100
  %19 = udiv i16 %17, 100
  %20 = shl nuw nsw i16 %19, 1
  %21 = zext nneg i16 %20 to i64
  %22 = getelementptr inbounds nuw i8, ptr %3, i64 %14
  %23 = getelementptr inbounds nuw i8, ptr @anon.58baeeae7d5fe476157d296c9f08f803.147, i64 %21
  %24 = load i8, ptr %23, align 1, !noalias !39, !noundef !5
  store i8 %24, ptr %22, align 1, !alias.scope !39
  %25 = getelementptr i8, ptr %3, i64 %11
  %26 = getelementptr i8, ptr %25, i64 -3
  %27 = getelementptr inbounds nuw i8, ptr %23, i64 1
  %28 = load i8, ptr %27, align 1, !noalias !39, !noundef !5
  store i8 %28, ptr %26, align 1, !alias.scope !39
  %29 = shl nuw nsw i16 %18, 1
  %30 = zext nneg i16 %29 to i64
  %31 = getelementptr i8, ptr %25, i64 -2
  %32 = getelementptr inbounds nuw i8, ptr @anon.58baeeae7d5fe476157d296c9f08f803.147, i64 %30
  %33 = load i8, ptr %32, align 1, !noalias !39, !noundef !5
  store i8 %33, ptr %31, align 1, !alias.scope !39
  %34 = getelementptr i8, ptr %25, i64 -1
  %35 = getelementptr inbounds nuw i8, ptr %32, i64 1
  %36 = load i8, ptr %35, align 1, !noalias !39, !noundef !5
  store i8 %36, ptr %34, align 1, !alias.scope !39
  %37 = icmp ugt i64 %12, 9999999
  br i1 %37, label %10, label %6

38:                                               ; preds = %6
  %39 = icmp samesign ugt i64 %8, 1
  tail call void @llvm.assume(i1 %39)
  %40 = add nsw i64 %8, -2
  %41 = trunc nuw i64 %7 to i16
  %42 = udiv i16 %41, 100
  %43 = zext nneg i16 %42 to i64
  %44 = urem i16 %41, 100
  %45 = shl nuw nsw i16 %44, 1
  %46 = zext nneg i16 %45 to i64
  %47 = getelementptr inbounds nuw i8, ptr %3, i64 %40
  %48 = getelementptr inbounds nuw i8, ptr @anon.58baeeae7d5fe476157d296c9f08f803.147, i64 %46
  %49 = load i8, ptr %48, align 1, !noalias !39, !noundef !5
  store i8 %49, ptr %47, align 1, !alias.scope !39
  %50 = getelementptr i8, ptr %3, i64 %8
  %51 = getelementptr i8, ptr %50, i64 -1
  %52 = getelementptr inbounds nuw i8, ptr %48, i64 1
  %53 = load i8, ptr %52, align 1, !noalias !39, !noundef !5
  store i8 %53, ptr %51, align 1, !alias.scope !39
  br label %54

54:                                               ; preds = %38, %6
  %55 = phi i64 [ %43, %38 ], [ %7, %6 ]
  %56 = phi i64 [ %40, %38 ], [ %8, %6 ]
  %57 = icmp ne i64 %55, 0
  %58 = icmp eq i64 %4, 0
  %59 = or i1 %58, %57
  br i1 %59, label %60, label %69

60:                                               ; preds = %54
  %61 = icmp ne i64 %56, 0
  tail call void @llvm.assume(i1 %61)
  %62 = add nsw i64 %56, -1
  %63 = shl nuw nsw i64 %55, 1
  %64 = and i64 %63, 30
  %65 = getelementptr inbounds nuw i8, ptr %3, i64 %62
  %66 = getelementptr inbounds nuw i8, ptr @anon.58baeeae7d5fe476157d296c9f08f803.147, i64 %64
  %67 = getelementptr inbounds nuw i8, ptr %66, i64 1
  %68 = load i8, ptr %67, align 1, !noalias !39, !noundef !5
  store i8 %68, ptr %65, align 1, !alias.scope !39
  br label %69

69:                                               ; preds = %60, %54
  %70 = phi i64 [ %62, %60 ], [ %56, %54 ]
  %71 = sub nuw nsw i64 20, %70
  %72 = getelementptr inbounds nuw i8, ptr %3, i64 %70
  %73 = call noundef zeroext i1 @_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter12pad_integral(ptr noalias noundef nonnull align 8 dereferenceable(24) %1, i1 noundef zeroext true, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) inttoptr (i64 1 to ptr), i64 noundef 0, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %72, i64 noundef %71)
  call void @llvm.lifetime.end.p0(ptr nonnull %3)
  ret i1 %73
}

; Function Attrs: cold minsize noinline noreturn nonlazybind optsize uwtable
define internal void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %0, i64 noundef %1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) %2) unnamed_addr #14 {
  %4 = alloca [32 x i8], align 8
  %5 = alloca [8 x i8], align 8
  %6 = alloca [8 x i8], align 8
  store i64 %0, ptr %6, align 8
  store i64 %1, ptr %5, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %4)
  store ptr %5, ptr %4, align 8
  %7 = getelementptr inbounds nuw i8, ptr %4, i64 8
  store ptr @_RNvXsi_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impjNtB9_7Display3fmt, ptr %7, align 8
  %8 = getelementptr inbounds nuw i8, ptr %4, i64 16
  store ptr %6, ptr %8, align 8
  %9 = getelementptr inbounds nuw i8, ptr %4, i64 24
  store ptr @_RNvXsi_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impjNtB9_7Display3fmt, ptr %9, align 8
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking9panic_fmt(ptr noundef nonnull @anon.58baeeae7d5fe476157d296c9f08f803.136, ptr noundef nonnull %4, ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(24) %2) #22
  unreachable
}

attributes #0 = { noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { noinline nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { nonlazybind "target-cpu"="x86-64" }
attributes #7 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #8 = { cold noinline noreturn nonlazybind uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #9 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read, inaccessiblemem: write) uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #10 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #11 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #12 = { nonlazybind uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #13 = { noinline nonlazybind uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #14 = { cold minsize noinline noreturn nonlazybind optsize uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #15 = { noreturn nounwind }
attributes #16 = { noinline noreturn nounwind }
attributes #17 = { noinline nounwind }
attributes #18 = { nounwind }
attributes #19 = { noreturn }
attributes #20 = { noinline }
attributes #21 = { inlinehint }
attributes #22 = { noinline noreturn }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = !{}
!6 = !{!"branch_weights", i32 0, i32 -2147483648}
!7 = !{!8, !10}
!8 = distinct !{!8, !9, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_: argument 0"}
!9 = distinct !{!9, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_"}
!10 = distinct !{!10, !11, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case: argument 0"}
!11 = distinct !{!11, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case"}
!12 = !{!13, !15}
!13 = distinct !{!13, !14, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_: argument 0"}
!14 = distinct !{!14, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_"}
!15 = distinct !{!15, !16, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case: argument 0"}
!16 = distinct !{!16, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case"}
!17 = !{!18, !20}
!18 = distinct !{!18, !19, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_: argument 0"}
!19 = distinct !{!19, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_"}
!20 = distinct !{!20, !21, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case: argument 0"}
!21 = distinct !{!21, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case"}
!22 = !{!23, !25}
!23 = distinct !{!23, !24, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_: argument 0"}
!24 = distinct !{!24, !"_RNCINvNvXs1_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filterINtBa_6FilterppENtNtNtBe_6traits8iterator8Iterator5count8to_usizeRhNCNvNtNtBg_3str5count23char_count_general_case0E0Bg_"}
!25 = distinct !{!25, !26, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case: argument 0"}
!26 = distinct !{!26, !"_RNvNtNtCsgEmfK2I1SDS_4core3str5count23char_count_general_case"}
!27 = !{!28}
!28 = distinct !{!28, !29, !"_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter7padding: argument 0"}
!29 = distinct !{!29, !"_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter7padding"}
!30 = !{!31}
!31 = distinct !{!31, !32, !"_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter7padding: argument 0"}
!32 = distinct !{!32, !"_RNvMsa_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Formatter7padding"}
!33 = !{!34}
!34 = distinct !{!34, !35, !"_RNvMsk_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impj4__fmt: argument 0"}
!35 = distinct !{!35, !"_RNvMsk_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impj4__fmt"}
!36 = !{!37}
!37 = distinct !{!37, !38, !"_RNvMsk_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impj10__fmt_inner: argument 0"}
!38 = distinct !{!38, !"_RNvMsk_NtNtNtCsgEmfK2I1SDS_4core3fmt3num3impj10__fmt_inner"}
!39 = !{!37, !34}
