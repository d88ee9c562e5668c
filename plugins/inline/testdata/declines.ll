; options: threshold=0

declare void @work(i32)
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.va_start(ptr)
declare void @once() noduplicate
declare i32 @one_personality(...)
declare i32 @another_personality(...)

define void @plain() { ret void }
define void @marked() noinline { ret void }
define weak void @replaceable() { ret void }
define fastcc void @fast() { ret void }
define void @wide() "target-features"="+avx2" { ret void }
define void @narrow() "target-features"="+sse2" { ret void }
define void @checked() sanitize_address { ret void }
define void @null_is_valid() null_pointer_is_valid { ret void }

define void @costly(i32 %x) {
  call void @work(i32 %x)
  call void @work(i32 %x)
  ret void
}

define internal void @called_once(i32 %x) {
  call void @work(i32 %x)
  call void @work(i32 %x)
  ret void
}

define void @recursive() {
  call void @recursive() ; want "it is recursive"
  ret void
}

define void @jumps(ptr %p) {
  %r = call i32 @setjmp(ptr %p)
  ret void
}

define void @varies(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  ret void
}

define void @unique() {
  call void @once()
  ret void
}

define void @computes() {
  indirectbr ptr blockaddress(@computes, %to), [label %to]
to:
  ret void
}

define void @grows(i32 %n) {
  %p = alloca i8, i32 %n
  ret void
}

define void @forwards(i32 %x) {
  musttail call void @costly(i32 %x) ; want "the call is musttail"
  ret void
}

define void @handles() personality ptr @another_personality {
  invoke void @work(i32 0) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %done
done:
  ret void
}

define void @caller(i32 %x, ptr %p) "target-features"="+sse2,+ssse3" personality ptr @one_personality {
  call void @plain() ; want "inlined @plain"
  call void @plain() noinline ; want "it is noinline"
  call void @plain() [ "deopt"() ] ; want "operand bundle"
  call void @marked() ; want "it is noinline"
  call void @replaceable() ; want "the linker may replace it"
  call void @fast() ; want "another calling convention"
  call void @narrow() ; want "inlined @narrow"
  call void @wide() ; want "different target features"
  call void @checked() ; want "differ in sanitize_address"
  call void @null_is_valid() ; want "null_pointer_is_valid"
  call void @costly(i32 %x) ; want "more than the limit of 0"
  call void @called_once(i32 %x) ; want "inlined @called_once"
  call void @recursive() ; want "it is recursive"
  call void @jumps(ptr %p) ; want "returns twice"
  call void (ptr, ...) @varies(ptr %p) ; want "llvm.va_start"
  call void @unique() ; want "must not be copied"
  call void @computes() ; want "address of one of its blocks"
  call void @grows(i32 %x) ; want "not fixed"
  call void @forwards(i32 %x) ; want "it has a musttail call"
  call void @handles() ; want "different personality"
  ret void
}

define void @untouched() noinline optnone {
  call void @plain() ; want "the caller is optnone"
  ret void
}
