target datalayout = "e-i64:64-n8:16:32:64"

@out = global [256 x i8] zeroinitializer

declare void @fail(i64) cold

; One test serves all rows.
; run: @grid(i64 5, i64 20, i64 100) == -1
; run: @grid(i64 5, i64 20, i64 99) == 99
; run: @grid(i64 5, i64 0, i64 0) == -1
define i64 @grid(i64 %h, i64 %w, i64 %len) {
entry:
  br label %row
row:
  %y = phi i64 [ 0, %entry ], [ %y.next, %row.end ]
  %y.next = add i64 %y, 1
  %base = mul i64 %y, %w
  %enter = icmp ne i64 %w, 0
  br i1 %enter, label %cell, label %row.end
cell:
  %x = phi i64 [ 0, %row ], [ %x.next, %use ]
  %i = add i64 %base, %x
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %use, label %bad ; want "in front of 2 nested loops"
use:
  %at = getelementptr i8, ptr @out, i64 %i
  store i8 1, ptr %at
  %x.next = add i64 %x, 1
  %along = icmp ne i64 %x.next, %w
  br i1 %along, label %cell, label %row.end
row.end:
  %down = icmp ne i64 %y.next, %h
  br i1 %down, label %row, label %done
bad:
  call void @fail(i64 %y)
  ret i64 %i
done:
  ret i64 -1
}

; The length of a row changes, so each has its test.
; run: @triangle(i64 12, i64 20, i64 232) == -1
; run: @triangle(i64 12, i64 20, i64 231) == 231
define i64 @triangle(i64 %h, i64 %w, i64 %len) {
entry:
  br label %row
row:
  %y = phi i64 [ 0, %entry ], [ %y.next, %row.end ]
  %y.next = add i64 %y, 1
  %base = mul i64 %y, %w
  br label %cell
cell:
  %x = phi i64 [ 0, %row ], [ %x.next, %use ]
  %i = add i64 %base, %x
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %use, label %bad ; want "removed 1 range check with one test in front of the loop"
use:
  %at = getelementptr i8, ptr @out, i64 %i
  store i8 1, ptr %at
  %x.next = add i64 %x, 1
  %along = icmp ne i64 %x.next, %y.next
  br i1 %along, label %cell, label %row.end
row.end:
  %down = icmp ne i64 %y.next, %h
  br i1 %down, label %row, label %done
bad:
  call void @fail(i64 %y)
  ret i64 %i
done:
  ret i64 -1
}

; The rows that are skipped may lie out of range.
; run: @someRows(i64 5, i64 20, i64 61) == 61
; run: @someRows(i64 5, i64 20, i64 80) == -1
define i64 @someRows(i64 %h, i64 %w, i64 %len) {
entry:
  br label %row
row:
  %y = phi i64 [ 0, %entry ], [ %y.next, %row.end ]
  %y.next = add i64 %y, 1
  %base = mul i64 %y, %w
  %enter = icmp ne i64 %y, 4
  br i1 %enter, label %cell, label %row.end
cell:
  %x = phi i64 [ 0, %row ], [ %x.next, %use ]
  %i = add i64 %base, %x
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %use, label %bad ; want "removed 1 range check with one test in front of the loop"
use:
  %at = getelementptr i8, ptr @out, i64 %i
  store i8 1, ptr %at
  %x.next = add i64 %x, 1
  %along = icmp ne i64 %x.next, %w
  br i1 %along, label %cell, label %row.end
row.end:
  %down = icmp ne i64 %y.next, %h
  br i1 %down, label %row, label %done
bad:
  call void @fail(i64 %y)
  ret i64 %i
done:
  ret i64 -1
}
