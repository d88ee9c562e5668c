// A small LZ77 compressor with a hash table, and its decompressor.
#include <stdio.h>
#include <string.h>

enum { SIZE = 16000, SHORTEST = 4, LONGEST = 127, MATCH = 128 };
static unsigned char plain[SIZE], packed[2 * SIZE], unpacked[SIZE];
static int latest[1024];

static int pack(const unsigned char *in, int size, unsigned char *out) {
  int written = 0;
  for (int at = 0; at < size;) {
    int length = 0, from = 0;
    if (at + SHORTEST <= size) {
      int slot = (in[at] * 961 + in[at + 1] * 31 + in[at + 2]) & 1023;
      from = latest[slot];
      latest[slot] = at;
      while (from < at && at + length < size && length < LONGEST && in[from + length] == in[at + length]) length++;
    }
    if (length < SHORTEST) {
      out[written++] = in[at++];
      continue;
    }
    out[written++] = MATCH | length;
    out[written++] = (at - from) >> 8;
    out[written++] = at - from;
    at += length;
  }
  return written;
}

static void unpack(const unsigned char *in, int size, unsigned char *out) {
  for (const unsigned char *end = in + size; in < end;) {
    int code = *in++;
    if (code & MATCH) {
      int distance = in[0] << 8 | in[1];
      in += 2;
      for (int length = code & LONGEST; length > 0; length--, out++) *out = out[-distance];
    } else {
      *out++ = code;
    }
  }
}

static const char *word(unsigned n) {
  switch (n % 7) {
  case 0: return "river ";
  case 1: return "stone ";
  case 2: return "under the ";
  case 3: return "bridge, ";
  case 4: return "and ";
  case 5: return "slowly.\n";
  default: return "a ";
  }
}

int main(void) {
  unsigned seed = 7;
  for (int at = 0; at < SIZE;) {
    seed = seed * 1103515245 + 12345;
    for (const char *c = word(seed >> 16); *c && at < SIZE; c++) plain[at++] = *c;
  }
  int size = pack(plain, SIZE, packed);
  unpack(packed, size, unpacked);
  printf("%d bytes became %d, %s\n", SIZE, size, memcmp(plain, unpacked, SIZE) ? "damaged" : "intact");
  return 0;
}
