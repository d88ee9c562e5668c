// Loop nests with short rows: each pixel has only a few channels.
#include <stdio.h>

enum { PIXELS = 600, CHANNELS = 3 };
static int front[PIXELS * CHANNELS], back[PIXELS * CHANNELS];

static void blend(int *to, const int *from, int pixels, int channels) {
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++) to[p * channels + c] = (to[p * channels + c] + from[p * channels + c]) >> 1;
}

static void invert(int *image, int pixels, int channels) {
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++) image[p * channels + c] ^= 255;
}

static unsigned digest(const int *image, int pixels, int channels) {
  unsigned hash = 0;
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++) hash = hash * 33 + image[p * channels + c];
  return hash;
}

int main(void) {
  for (int i = 0; i < PIXELS * CHANNELS; i++) front[i] = i * 7 & 255, back[i] = i * i & 255;
  unsigned hash = 0;
  for (int frame = 0; frame < 10; frame++) {
    blend(front, back, PIXELS, CHANNELS);
    invert(back, PIXELS, CHANNELS);
    hash += digest(front, PIXELS, CHANNELS);
  }
  printf("%08x\n", hash);
  return 0;
}
