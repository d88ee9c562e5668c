; options: max-header-size=3

declare i1 @more()
declare i1 @vote() convergent

define void @rotated() {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @convergent() {
entry:
  br label %test
test:
  %go = call i1 @vote()
  br i1 %go, label %body, label %done ; want "call that must not be copied"
body:
  br label %test
done:
  ret void
}

define void @large(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %c, %body ]
  %a = add i32 %i, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, %i
  %go = icmp ult i32 %c, %n
  br i1 %go, label %body, label %done ; want "larger than 3"
body:
  br label %test
done:
  ret void
}

define void @small(i1 %go) minsize {
entry:
  br label %test
test:
  br i1 %go, label %body, label %done ; want "as small as possible"
body:
  br label %test
done:
  ret void
}

define void @endless() {
entry:
  br label %loop
loop:
  br label %loop ; want "does not start with a test"
}

declare void @llvm.lifetime.end.p0(ptr)

; A lifetime marker cannot take a phi of two slots.
define void @slot() {
entry:
  br label %test
test:
  %slot = alloca i32
  %go = call i1 @more()
  br i1 %go, label %body, label %done ; want "alloca that must not be copied"
body:
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %test
done:
  ret void
}
