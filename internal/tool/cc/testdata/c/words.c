#include "words.h"

enum state { GAP, WORD, QUOTED, ESCAPED };

unsigned count_words(const char *text) {
  unsigned words = 0;
  for (enum state state = GAP; *text; text++) {
    switch (state) {
    case GAP:
      if (*text != ' ') {
        words++;
        state = *text == '"' ? QUOTED : WORD;
      }
      break;
    case WORD:
      if (*text == ' ')
        state = GAP;
      break;
    case QUOTED:
      state = *text == '\\' ? ESCAPED : *text == '"' ? WORD : QUOTED;
      break;
    case ESCAPED:
      state = QUOTED;
      break;
    }
  }
  return words;
}

// The tests tell that a pipeline ran by a pass that halves this divisor.
unsigned hundreds(unsigned n) { return n / 100; }

static int square(int x) { return x * x; }

int sum_of_squares(const int *values, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += square(values[i]);
  return sum;
}
