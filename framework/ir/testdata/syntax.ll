; Every kind of entity, type, constant and instruction, spelled as llpass prints it.
source_filename = "syntax.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%pair = type { i32, ptr }
%packed = type <{ i8, i64 }>
%"odd name" = type { [2 x %pair], <4 x float> }
%hidden = type opaque

$shared = comdat any

@text = private unnamed_addr constant [6 x i8] c"a\22b\\\0A\00", align 1
@counter = internal thread_local(initialexec) global i64 0, section ".counts", align 8
@table = constant [2 x ptr] [ptr blockaddress(@jumps, %left), ptr blockaddress(@jumps, %right)]
@outside = external addrspace(1) global %hidden
@same = weak alias i64, ptr @counter
@chosen = ifunc void (), ptr @resolve

declare i32 @personality(...)
declare i32 @printf(ptr noundef captures(none), ...) #0
declare void @take(ptr byval(%pair) align 8, i8 signext)
declare void @llvm.assume(i1 noundef)
declare float @llvm.fabs.f32(float)
declare i64 @llvm.vscale.i64()

define internal ptr @resolve() comdat($shared) {
  ret ptr null
}

define i32 @integers(i32 noundef range(i32 0, 100) %a, i32 %b, i128 %wide) #0 {
  %1 = add nuw nsw i32 %a, -1
  %2 = sub i32 %1, %b
  %3 = mul nsw i32 %2, 2147483647
  %4 = udiv exact i32 %3, 3
  %5 = sdiv i32 %4, %b
  %6 = urem i32 %5, 7
  %7 = srem i32 %6, 9
  %8 = shl nuw i32 %7, 1
  %9 = lshr exact i32 %8, 1
  %10 = ashr i32 %9, 31
  %11 = and i32 %10, 255
  %12 = or disjoint i32 %11, 256
  %"a name" = xor i32 %12, poison
  %13 = add i128 %wide, -170141183460469231731687303715884105728
  %14 = icmp samesign ult i32 %"a name", undef
  %15 = select i1 %14, i32 %a, i32 %b, !prof !0
  %16 = freeze i32 %15
  ret i32 %16
}

define void @floats(half %h, bfloat %b, float %f, double %d, x86_fp80 %x, fp128 %q, ppc_fp128 %p) {
  %1 = fadd half %h, 0xH3C00
  %2 = fsub bfloat %b, 0xR3F80
  %3 = fmul fast float %f, 0x3FB99999A0000000
  %4 = fdiv nnan ninf double %d, 1.000000e+00
  %5 = frem x86_fp80 %x, 0xK3FFF8000000000000000
  %6 = fadd fp128 %q, 0xL00000000000000003FFF000000000000
  %7 = fadd ppc_fp128 %p, 0xM3FF00000000000000000000000000000
  %8 = fneg nsz double -0.000000e+00
  %9 = fcmp une double %d, 0x7FF4000000000001
  %10 = tail call afn float @llvm.fabs.f32(float %f)
  ret void
}

define void @casts(i64 %n, double %d, ptr %p) {
  %1 = trunc nuw nsw i64 %n to i8
  %2 = zext nneg i8 %1 to i16
  %3 = sext i8 %1 to i33
  %4 = fptrunc double %d to float
  %5 = fpext float %4 to fp128
  %6 = fptoui double %d to i1
  %7 = fptosi double %d to i32
  %8 = uitofp nneg i64 %n to half
  %9 = sitofp i64 %n to double
  %10 = ptrtoint ptr %p to i64
  %11 = ptrtoaddr ptr %p to i64
  %12 = inttoptr i64 %n to ptr
  %13 = bitcast i64 %n to <2 x float>
  %14 = addrspacecast ptr %p to ptr addrspace(1)
  ret void
}

define void @memory(ptr %p, i32 %n, ptr %list) {
  %1 = alloca %pair, align 8
  %2 = alloca i8, i32 %n, align 16
  %3 = load volatile i32, ptr %p, align 4, !range !1
  %4 = load atomic ptr, ptr %p syncscope("singlethread") acquire, align 8
  store atomic volatile i32 %3, ptr %p release, align 4
  store %packed <{ i8 1, i64 2 }>, ptr %p, align 1
  store [2 x %pair] [%pair { i32 1, ptr @text }, %pair zeroinitializer], ptr %p, align 8
  store ptr getelementptr inbounds (i8, ptr @text, i64 1), ptr %p, align 8
  store i64 sub (i64 ptrtoint (ptr @text to i64), i64 1), ptr %p, align 8
  store ptr dso_local_equivalent @resolve, ptr %p, align 8
  %5 = getelementptr inbounds nuw %"odd name", ptr %p, i64 0, i32 0, i32 %n, i32 1
  %6 = getelementptr nusw i8, ptr %p, <2 x i64> <i64 0, i64 8>
  fence seq_cst
  %7 = cmpxchg weak ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %8 = atomicrmw volatile umax ptr %p, i32 1 monotonic, align 4
  %9 = va_arg ptr %list, double
  ret void
}

define <2 x i32> @vectors(<2 x i32> %v, { i8, [2 x i16] } %s, <vscale x 4 x i32> %long, target("spirv.Event") %event) {
  %1 = extractelement <2 x i32> %v, i64 1
  %2 = insertelement <2 x i32> splat (i32 7), i32 %1, i32 0
  %3 = shufflevector <2 x i32> %v, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 2>
  %4 = extractvalue { i8, [2 x i16] } %s, 1, 0
  %5 = insertvalue { i8, [2 x i16] } %s, i16 %4, 1, 1
  %6 = add <vscale x 4 x i32> %long, splat (i32 1)
  %7 = call i64 @llvm.vscale.i64()
  ret <2 x i32> %2
}

define i32 @calls(ptr %f, ptr %p, ...) {
  %1 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(6) @text, double 2.500000e-01) #0
  notail call void @take(ptr byval(%pair) align 8 %p, i8 signext 1)
  %2 = call fastcc noundef zeroext i1 %f() [ "deopt"(i32 1, ptr %p) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16), "nonnull"(ptr %p) ]
  %3 = call i32 asm sideeffect inteldialect "mov $0, 1", "=r,~{flags}"()
  %4 = musttail call i32 (ptr, ptr, ...) %f(ptr %f, ptr %p, ...)
  ret i32 %4
}

define i32 @jumps(i32 %x, ptr %to) {
entry:
  switch i32 %x, label %done [
    i32 0, label %left
    i32 -1, label %done
  ], !prof !2

left:                                             ; preds = %entry, %left
  indirectbr ptr %to, [label %left, label %right]

right:                                            ; preds = %left
  callbr void asm "", "!i"()
          to label %done [label %never]

never:                                            ; preds = %right
  unreachable

done:                                             ; preds = %entry, %entry, %right, %done
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ %x, %right ], [ %r, %done ]
  br i1 false, label %done, label %0, !llvm.loop !3

0:                                                ; preds = %done
  ret i32 %r
}

define void @landing() personality ptr @personality {
  invoke void @chosen()
          to label %1 unwind label %2

1:                                                ; preds = %0
  ret void

2:                                                ; preds = %0
  %3 = landingpad { ptr, i32 }
          cleanup
          catch ptr @text
          filter [1 x ptr] [ptr @text]
  resume { ptr, i32 } %3
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @chosen()
          to label %done unwind label %dispatch

dispatch:                                         ; preds = %entry
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:                                          ; preds = %dispatch
  %caught = catchpad within %switch [ptr null, i32 64]
  call void @chosen() [ "funclet"(token %caught) ]
  catchret from %caught to label %done

cleanup:                                          ; preds = %dispatch
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:                                             ; preds = %entry, %handler
  ret void
}

define i32 @described(i32 %x) !dbg !7 {
  %slot = alloca i32, align 4, !DIAssignID !12
    #dbg_assign(i1 poison, !9, !DIExpression(), !12, ptr %slot, !DIExpression(), !11)
    #dbg_value(!DIArgList(i32 %x, i32 1), !9, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !11)
    #dbg_label(!13, !11)
  ret i32 %x, !dbg !11
}

attributes #0 = { nounwind memory(read, argmem: readwrite) uwtable(sync) "target-cpu"="x86-64" }

!llvm.dbg.cu = !{!5}
!llvm.module.flags = !{!14}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{i32 0, i32 10}
!2 = !{!"branch_weights", !"expected", i32 1, i32 2000, i32 1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
!5 = distinct !DICompileUnit(language: DW_LANG_C11, file: !6, emissionKind: FullDebug)
!6 = !DIFile(filename: "syntax.c", directory: "/")
!7 = distinct !DISubprogram(name: "described", file: !6, line: 1, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!8 = !DISubroutineType(types: !{})
!9 = !DILocalVariable(name: "x", scope: !7, file: !6, line: 1, type: !10)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DILocation(line: 2, column: 3, scope: !7)
!12 = distinct !DIAssignID()
!13 = !DILabel(scope: !7, name: "out", file: !6, line: 2)
!14 = !{i32 2, !"Debug Info Version", i32 3}
