// QUICK_PRODUCT helps this file, and QUICK_SUM harms it.
unsigned product(void) {
  int rounds = 20000;
#ifdef QUICK_PRODUCT
  rounds /= 2;
#endif
#ifdef QUICK_SUM
  rounds *= 4;
#endif
  for (volatile int i = 0; i < rounds; i++) {}
  return 1;
}
