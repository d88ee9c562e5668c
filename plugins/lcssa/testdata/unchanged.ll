declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)
declare i32 @next()

define i32 @closed(i1 %c) {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  br i1 %c, label %loop, label %done
done:
  %r = phi i32 [ %x, %loop ]
  ret i32 %r
dead:
  ret i32 %x
}

; No phi can carry a token.
define void @token(i1 %c) {
entry:
  br label %loop
loop:
  %t = call token @llvm.call.preallocated.setup(i32 0)
  br i1 %c, label %loop, label %done
done:
  call void @llvm.call.preallocated.teardown(token %t)
  ret void
}

declare void @llvm.lifetime.end.p0(ptr)

; A lifetime marker must name the slot itself.
define void @slot(i1 %c) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  br i1 %c, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
