#include "words.h"
#include <cstdio>

struct Mismatch {
  unsigned got;
};

static void expect(const char *text, unsigned words) {
  if (unsigned got = count_words(text); got != words)
    throw Mismatch{got};
}

int main() {
  expect("", 0);
  expect(" one \"two \\\" halves\" three", 3);
  try {
    expect("one two", 5);
    return 1;
  } catch (Mismatch &m) {
    std::printf("hundreds: %u\n", hundreds(m.got * 200));
  }
}
