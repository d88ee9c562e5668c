target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; The guard round the inner loop stays where it is.
; run: @guarded(i32 3, i32 4)
; run: @guarded(i32 3, i32 0)
; run: @guarded(i32 3, i32 -2)
; run: @guarded(i32 -1, i32 2)
define i32 @guarded(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; A pointer to the row, and an offset that is added first.
; run: @row_pointer(i32 3, i32 4)
define i32 @row_pointer(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %start = add nsw i32 %row, 5
  %line = getelementptr inbounds i32, ptr @cells, i32 %start
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %cell = getelementptr inbounds i32, ptr %line, i32 %j
  store i32 7, ptr %cell
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; A real two-dimensional array. The flat loop is asked to unroll as the row would have.
; run: @array(i32 3, i32 0)
define i32 @array(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %cell = getelementptr inbounds [8 x i32], ptr @cells, i32 %i, i32 %j
  store i32 7, ptr %cell
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, 8
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; A row that LLVM would unroll completely and cannot vectorise.
; run: @short_row(i32 3, i32 0)
define i32 @short_row(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = shl nsw i32 %i, 2
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = or disjoint i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, 4
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Leaving the whole nest is no obstacle.
; run: @early_exit(i32 3, i32 4) == 6
; run: @early_exit(i32 2, i32 2) == 0
define i32 @early_exit(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %latch ]
  %x = add nsw i32 %row, %j
  %found = icmp eq i32 %x, 6
  br i1 %found, label %leave, label %latch ; want "flattened 2 loops into one"
latch:
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
leave:
  ret i32 %x
}

; Nothing in the nest writes what each row loads.
; run: @steady_load(i32 3, i32 4)
define i32 @steady_load(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %first = load i32, ptr @word
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  %cell = getelementptr inbounds i32, ptr @cells, i32 %x
  store i32 %first, ptr %cell
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; As mem2reg leaves three loops, the middle one counting down and the last inclusive.
; run: @unrotated(i32 2, i32 3, i32 2)
; run: @unrotated(i32 2, i32 0, i32 2)
; run: @unrotated(i32 2, i32 3, i32 -5)
; run: @unrotated(i32 -2, i32 3, i32 2)
define void @unrotated(i32 %n, i32 %m, i32 %d) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 1, %entry ], [ %i.next, %outer.end ]
  %planes = icmp slt i32 %i, %n
  br i1 %planes, label %middle, label %done
middle:
  %j = phi i32 [ %m, %outer ], [ %j.next, %middle.end ]
  %rows = icmp sgt i32 %j, 0
  br i1 %rows, label %inner, label %outer.end
inner:
  %k = phi i32 [ 1, %middle ], [ %k.next, %body ]
  %more = icmp sle i32 %k, %d
  br i1 %more, label %body, label %middle.end ; want "flattened 3 loops into one"
body:
  %plane = mul nsw i32 %i, %m
  %row = sub nsw i32 %plane, %j
  %start = mul nsw i32 %row, %d
  %x = add nsw i32 %start, %k
  call void @use(i32 %x)
  %k.next = add nsw i32 %k, 1
  br label %inner
middle.end:
  %j.next = add nsw i32 %j, -1
  br label %middle
outer.end:
  %i.next = add nsw i32 %i, 1
  br label %outer
done:
  ret void
}
