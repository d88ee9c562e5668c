static int is_space(char c) { return c == ' ' || c == '\n'; }

long count_words(char c, int *in_word) {
  int was = *in_word;
  *in_word = !is_space(c);
  return *in_word && !was;
}
