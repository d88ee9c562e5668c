// A state machine: a loop around a switch that splits program text into tokens.
#include <stdio.h>

enum state { START, WORD, NUMBER, FRACTION, STRING, ESCAPE, SLASH, COMMENT };
struct totals { unsigned words, numbers, strings, comments, marks; };

static void scan(const char *text, struct totals *t) {
  enum state state = START;
  for (char c; (c = *text) != 0; text++) {
    switch (state) {
    case START:
      if (c >= 'a' && c <= 'z') state = WORD;
      else if (c >= '0' && c <= '9') state = NUMBER;
      else if (c == '"') state = STRING;
      else if (c == '/') state = SLASH;
      else if (c > ' ') t->marks++;
      break;
    case WORD:
      if (c < 'a') t->words++, state = START;
      break;
    case NUMBER:
      if (c == '.') state = FRACTION;
      else if (c < '0' || c > '9') t->numbers++, state = START;
      break;
    case FRACTION:
      if (c < '0' || c > '9') t->numbers++, state = START;
      break;
    case STRING:
      if (c == '\\') state = ESCAPE;
      else if (c == '"') t->strings++, state = START;
      break;
    case ESCAPE:
      state = STRING;
      break;
    case SLASH:
      if (c == '/') state = COMMENT;
      else t->marks++, state = START;
      break;
    case COMMENT:
      if (c == '\n') t->comments++, state = START;
      break;
    }
  }
}

static const char sample[] =
    "// the area of a ring, from its two radii\n"
    "let inner = 12.75 ; let outer = 140 ;\n"
    "let area = 3.14159 * ( outer * outer - inner * inner ) / 1 ;\n"
    "print ( \"the \\\"ring\\\" covers\" , area , \"square metres\\n\" ) ;\n";

int main(void) {
  struct totals t = {0};
  for (int round = 0; round < 300; round++) scan(sample + round % 40, &t);
  printf("%u words %u numbers %u strings %u comments %u marks\n", t.words, t.numbers, t.strings, t.comments, t.marks);
  return 0;
}
