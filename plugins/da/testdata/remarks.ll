; options: no-pairs

declare void @unknown()
declare double @pure(double) memory(none) nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; a[i+1][j] = a[i][j]
define void @rows(ptr %a) {
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %i.next = add nsw i64 %i, 1
  br label %column ; want "loop %row is not parallel: flow dependence [1 0] from the store at %to to the load at %from, decided by strong-siv"
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr inbounds [10 x double], ptr %a, i64 %i, i64 %j
  %to = getelementptr inbounds [10 x double], ptr %a, i64 %i.next, i64 %j
  %v = load double, ptr %from
  %w = call double @pure(double %v)
  store double %w, ptr %to
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 10
  br i1 %more, label %column, label %row.end ; want "loop %column is parallel"
row.end:
  %again = icmp slt i64 %i.next, 10
  br i1 %again, label %row, label %done
done:
  ret void
}

define void @copy(ptr %to, ptr %from, ptr noalias %apart, i64 %n) {
entry:
  br label %overlapping
overlapping:
  %i = phi i64 [ 0, %entry ], [ %i.next, %overlapping ]
  %p = getelementptr inbounds i32, ptr %from, i64 %i
  %q = getelementptr inbounds i32, ptr %to, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %overlapping, label %separate ; want "different pointers, which restrict would tell apart"
separate:
  %j = phi i64 [ 0, %overlapping ], [ %j.next, %separate ]
  %r = getelementptr inbounds i32, ptr %from, i64 %j
  %s = getelementptr inbounds i32, ptr %apart, i64 %j
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %r, i64 4, i1 false)
  %j.next = add i64 %j, 1
  %again = icmp ne i64 %j.next, %n
  br i1 %again, label %separate, label %done ; want "loop %separate is parallel"
done:
  ret void
}

define void @obstacles(ptr noalias %counts, ptr noalias %keys, i1 %more) {
entry:
  br label %call
call:
  call void @unknown()
  br i1 %more, label %call, label %volatile ; want "the call of unknown may overlap with itself"
volatile:
  store volatile i32 0, ptr %keys
  br i1 %more, label %volatile, label %indexed ; want "volatile or atomic"
indexed:
  %p = phi ptr [ %keys, %volatile ], [ %p.next, %indexed ]
  %key = load i32, ptr %p
  %count = getelementptr inbounds i32, ptr %counts, i32 %key
  store i32 1, ptr %count
  %p.next = getelementptr inbounds i32, ptr %p, i64 1
  br i1 %more, label %indexed, label %done ; want "output dependence [*] from the store at %count to itself"
done:
  ret void
}

define double @sum(ptr %a) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  %total = phi double [ 0.0, %entry ], [ %more, %loop ]
  %v = load double, ptr %p
  %more = fadd double %total, %v
  %p.next = getelementptr inbounds double, ptr %p, i64 1
  %again = fcmp one double %v, 0.0
  br i1 %again, label %loop, label %done ; want "parallel only in memory: it carries a sum or another running value in %total"
done:
  ret double %more
}
