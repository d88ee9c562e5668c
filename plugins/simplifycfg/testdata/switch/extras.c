// Three switches that opt leaves as jump tables. The argument picks one, which is
// then called with values that a processor cannot predict.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int outlier(int x) {
  switch (x) {
  case 1: return 17;
  case 2: return -4;
  case 3: return 99;
  case 4: return 23;
  case 5: return 8;
  case 1000: return 5;
  }
  return 0;
}

__attribute__((noinline)) static int stride(int x) {
  switch (x) {
  case 0: return 3;
  case 10: return 17;
  case 20: return -4;
  case 30: return 99;
  case 40: return 23;
  case 50: return 8;
  }
  return 0;
}

__attribute__((noinline)) static int variable(int x, int y) {
  switch (x) {
  case 1: return 17;
  case 2: return -4;
  case 3: return y;
  case 4: return 23;
  case 5: return 8;
  case 6: return 41;
  }
  return 0;
}

int main(int argc, char **argv) {
  static const int codes[] = {1, 2, 3, 4, 5, 1000};
  int which = argc > 1 ? atoi(argv[1]) : 0;
  unsigned long long state = 1;
  unsigned sum = 0;
  for (int i = 0; i < 10000000; i++) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    int k = (state >> 32) * 6 >> 32;
    sum += which == 0 ? outlier(codes[k]) : which == 1 ? stride(10 * k) : variable(k + 1, i);
  }
  printf("%u\n", sum);
}
