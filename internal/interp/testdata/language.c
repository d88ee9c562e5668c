// Exercises what C compiles to. Its output is compared with that of a native build.
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct pair { long a; double b; };
struct large { int cells[9]; };
struct bits { unsigned a : 3; signed b : 7; unsigned long c : 40; };
typedef int quad __attribute__((vector_size(16)));

static volatile int three = 3;
static _Thread_local int early;
__attribute__((constructor)) static void construct(void) { early = 11; }

static double mixed(int count, ...) {
  va_list args;
  va_start(args, count);
  double sum = 0;
  while (count--) {
    sum += va_arg(args, int);
    sum += va_arg(args, struct pair).b;
    sum += va_arg(args, long double);
    sum += va_arg(args, struct large).cells[8];
  }
  va_end(args);
  return sum;
}

__attribute__((noinline)) static int by_value(struct large copy) { return copy.cells[8] += three; }

static jmp_buf escape;
__attribute__((noinline)) static void descend(int depth) {
  char room[depth + 1];
  room[depth] = depth;
  if (room[depth] == 5) longjmp(escape, depth);
  if (depth < 100) descend(depth + 1);
}

static int threaded(const char *code) {
  static void *const steps[] = {&&stop, &&add, &&twice};
  int x = 0;
  goto *steps[*code++ - '0'];
add:
  x += three;
  goto *steps[*code++ - '0'];
twice:
  x *= 2;
  goto *steps[*code++ - '0'];
stop:
  return x;
}

static const char *name(int n) {
  switch (n) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3: return "three";
  default: return "many";
  }
}

int main(void) {
  struct large big = {.cells[8] = 4};
  printf("%d %g ", early, mixed(1, 1, (struct pair){2, 2.5}, 0.25L, big));
  int changed = by_value(big);
  printf("%d %d\n", changed, big.cells[8]);

  switch (setjmp(escape)) {
  case 0: descend(0); break;
  case 5: puts("jumped");
  }
  printf("%d %s\n", threaded("12120"), name(three));

  struct bits fields;
  fields.b = -three;
  fields.c = 1ul << 39;
  printf("%d %lu\n", fields.b, (unsigned long)fields.c);

  unsigned __int128 wide = three;
  for (int i = 0; i < 70; i++) wide = wide * three + i;
  printf("%lx %lx %ld %g\n", (long)(wide >> 64), (long)wide, (long)(-(__int128)wide / 1000000007 % 97), (double)wide);

  long double third = 1.0L / three;
  _Float16 small = third;
  printf("%.19Lg %g %g %d\n", third * third - 1, (double)(small * small), (double)((__float128)third * 3 - 1), (int)(third * 100));

  quad q = {1, three, 5, 7};
  q = __builtin_shufflevector(q * q, q >> 1, 3, 0, 5, 6) + (q > 2);
  int squares[100], sum = 0;
  for (int i = 0; i < 100; i++) squares[i] = i * i * three;
  for (int i = 0; i < 33 * three; i++) sum += squares[i] > 500 ? squares[i] : -1;
  printf("%d %d %d\n", q[0], q[three], sum);

  atomic_int counter = 5;
  int expected = 8, product;
  atomic_fetch_add(&counter, three);
  printf("%d ", atomic_compare_exchange_strong(&counter, &expected, 1));
  printf("%d %d ", atomic_exchange(&counter, 2), __builtin_mul_overflow(1 << 30, three, &product));
  printf("%d %d %x\n", __builtin_popcount(product), __builtin_clz(three), __builtin_bswap32(three));
}
