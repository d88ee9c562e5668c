define void @simplified(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; The edges of a computed jump cannot be split.
define void @computed(ptr %to) {
entry:
  indirectbr ptr %to, [label %loop, label %done]
loop:
  indirectbr ptr %to, [label %loop, label %done]
done:
  ret void
}

; A cycle with two entries is no loop.
define void @irreducible(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %c, label %b, label %done
b:
  br label %a
done:
  ret void
}
