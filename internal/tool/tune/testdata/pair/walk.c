// GUESS halves the instructions, but each access then misses the cache.
static volatile char memory[1 << 24];

unsigned walk(void) {
  int rounds = 20000, stride = 0;
#ifdef GUESS
  rounds /= 2;
  stride = 1024;
#endif
  unsigned sum = 0;
  for (volatile int i = 0; i < rounds; i++) sum += memory[i * stride];
  return sum;
}
