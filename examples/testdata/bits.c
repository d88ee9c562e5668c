#include <stdio.h>

struct set {
  unsigned char bytes[16];
};

static void add(struct set *s, unsigned n) { s->bytes[n / 8] |= 1 << n % 8; }
static int has(const struct set *s, unsigned n) { return s->bytes[n / 8] >> n % 8 & 1; }

int main(void) {
  struct set s = {0};
  int count = 0;
  for (unsigned n = 0; n < 100; n += 3)
    add(&s, n);
  for (unsigned n = 0; n < 128; n++)
    count += has(&s, n);
  printf("%d bits\n", count);
}
