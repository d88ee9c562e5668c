; options: assume-no-overflow

target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; No test is made.
; run: @trusted(i64 3, i64 4) == 12
define i32 @trusted(i64 %n, i64 %m) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %any = icmp ult i64 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %latch ]
  %k = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  %k.next = add i32 %k, 1
  %enough = icmp eq i32 %k, 50
  br i1 %enough, label %leave, label %latch ; want "flattened 2 loops into one"
latch:
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %m
  br i1 %more, label %inner, label %end
end:
  %after = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
leave:
  ret i32 -1
}
