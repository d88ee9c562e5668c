#include <stdio.h>

long count_words(char c, int *in_word);

int main(void) {
  static char text[1 << 16];
  size_t size = fread(text, 1, sizeof text, stdin);
  long words = 0;
  for (int round = 0; round < 1000; round++) {
    int in_word = 0;
    for (size_t i = 0; i < size; i++) words += count_words(text[i], &in_word);
  }
  printf("%ld words\n", words / 1000);
}
