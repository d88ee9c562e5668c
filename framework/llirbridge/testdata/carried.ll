; Each kind of instruction that the bridge carries.
%pair = type { i32, [2 x i16] }

@pairs = global [2 x %pair] [%pair { i32 1, [2 x i16] [i16 2, i16 3] }, %pair zeroinitializer]

declare i32 @next(i32)
declare i32 @personality(...)
declare void @llvm.assume(i1)

define i64 @integers(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = sub i32 %a, -5
  %c = sdiv i32 %b, %y
  %d = lshr exact i32 64, 2
  %e = xor i32 %c, %d
  %less = icmp ult i32 %e, %x
  %both = and i1 %less, true
  %f = select i1 %both, i32 %e, i32 %a
  %g = freeze i32 %f
  %h = sext i32 %g to i64
  ret i64 %h
}

define { i64, i1 } @floats(double %x) {
  %a = fmul nnan nsz double %x, 1.000000e-01
  %b = fneg fast double %a
  %less = fcmp ult double %b, %x
  %c = select i1 %less, double 0x7FF0000000000123, double %b
  %bits = bitcast double %c to i64
  %r = insertvalue { i64, i1 } { i64 0, i1 true }, i64 %bits, 0
  ret { i64, i1 } %r
}

define i32 @memory(i32 %x) {
entry:
  %slot = alloca ptr, align 16
  store ptr @next, ptr %slot, align 16
  switch i32 %x, label %join [
    i32 1, label %one
    i32 3, label %join
  ]

one:
  %old = atomicrmw add ptr @pairs, i32 5 seq_cst, align 4
  %swap = cmpxchg ptr @pairs, i32 6, i32 7 acq_rel monotonic, align 4
  %was = extractvalue { i32, i1 } %swap, 0
  fence release
  br label %join

join:
  %v = phi i32 [ 0, %entry ], [ 0, %entry ], [ %was, %one ]
  %p = getelementptr inbounds %pair, ptr @pairs, i64 0, i32 1, i32 1
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  %half = load volatile i16, ptr %p, align 2
  store i16 %half, ptr getelementptr inbounds (%pair, ptr @pairs, i64 1), align 2
  %callee = load ptr, ptr %slot, align 16
  %r = tail call noundef i32 %callee(i32 noundef range(i32 0, 9) %v) nounwind
  ret i32 %r
}

define i32 @vectors(i32 %x) {
  %a = insertelement <2 x i32> <i32 1, i32 poison>, i32 %x, i32 1
  %b = shufflevector <2 x i32> %a, <2 x i32> zeroinitializer, <2 x i32> <i32 1, i32 2>
  %c = extractelement <2 x i32> %b, i32 0
  ret i32 %c
}

define i32 @unwinds(i32 %x) personality ptr @personality {
entry:
  %r = invoke i32 @next(i32 %x) to label %done unwind label %pad

done:
  ret i32 %r

pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %e
}
