// Counts one letter in its input, and leaves through exit, from the middle of a block.
#include <stdio.h>
#include <stdlib.h>

static void finish(unsigned n) {
  printf("%u percent\n", n * 1000 / 110);
  exit(3);
}

int main(int argc, char **argv) {
  unsigned n = 0;
  for (int c; (c = getchar()) != EOF;)
    n += c == argv[1][0];
  finish(n);
  return argc;
}
