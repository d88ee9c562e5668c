// QUICK_SUM helps this file, and QUICK_PRODUCT harms it.
unsigned sum(void) {
  int rounds = 20000;
#ifdef QUICK_SUM
  rounds /= 2;
#endif
#ifdef QUICK_PRODUCT
  rounds *= 4;
#endif
  for (volatile int i = 0; i < rounds; i++) {}
#ifdef WRONG
  return 2;
#endif
  return 1;
}
