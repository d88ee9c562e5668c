#include <stdio.h>

unsigned sum(void), product(void), walk(void);

int main(void) { printf("%u %u %u\n", sum(), product(), walk()); }
