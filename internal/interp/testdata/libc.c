// Exercises the C library. Its output is compared with that of a native build.
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof array / sizeof *array)

static void say(const char *format, ...) {
  char line[40];
  va_list args, again;
  va_start(args, format);
  va_copy(again, args);
  printf("[%d ", vsnprintf(line, sizeof line, format, args));
  fputs(line, stdout);
  putchar('|');
  vprintf(format, again);
  puts("]");
  va_end(again);
  va_end(args);
}

static void printing(void) {
  const char *ints[] = {"%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d", "%u", "%x", "%#X", "%#o", "%#08x", "%hhd", "%hu"};
  const int numbers[] = {0, 7, -42, 70000, INT_MIN};
  for (size_t i = 0; i < COUNT(ints); i++)
    for (size_t j = 0; j < COUNT(numbers); j++) say(ints[i], numbers[j]);
  const char *floats[] = {"%f", "%.0f", "%#.0f", "%10.2f", "%-10.2f|", "%+010.2f", "%e", "%.0E", "%g", "%#g", "%.17g", "%.1G", "%a", "%F"};
  const double reals[] = {0, -0.0, 2.5, -1234.5678, 1e-5, 999999.5, 1e21, 0.0001, 100000, INFINITY, NAN};
  for (size_t i = 0; i < COUNT(floats); i++)
    for (size_t j = 0; j < COUNT(reals); j++)
      if (strcmp(floats[i], "%#g") || j != 5) say(floats[i], reals[j]);
  say("%ld %llu %zu %lx %%", LONG_MIN, ULLONG_MAX, sizeof(int), -1L);
  say("%s|%6s|%-6s|%.2s|%*d|%*d|%.*f|%c|%p", "a", "b", "c", "def", 4, 1, -4, 2, 2, 3.14159, 'x', NULL);
  fprintf(stdout, "%.20Lf %Lg\n", 1.0L / 3, 1e400L);
  fwrite("abcdef\n", 1, 7, stdout);
}

static void parsing(void) {
  const char *texts[] = {"  42x", "-0x1F", "0x", "077", "", "+", "99999999999999999999", "-9223372036854775808", "1.5e3z", ".5", "1e", "-inf", "1e999", "0x1.8p1"};
  for (size_t i = 0; i < COUNT(texts); i++) {
    char *end;
    errno = 0;
    long n = strtol(texts[i], &end, 0);
    printf("%ld %td %d ", n, end - texts[i], errno);
    printf("%lu %ld ", strtoul(texts[i], NULL, 10), strtol(texts[i], NULL, 36));
    double x = strtod(texts[i], &end);
    printf("%g %td %g\n", x, end - texts[i], strtof(texts[i], NULL));
  }
  int a = 0, used = 0;
  unsigned b = 0;
  double x = 0;
  char word[8] = "", set[8] = "", c = 0;
  int n = sscanf("12, ff skip 2.5 abcdefg-x_y!", "%d, %x %*s %lf %3s%[a-z]%c%n", &a, &b, &x, word, set, &c, &used);
  printf("%d: %d %u %g %s %s %c %d; %d %d\n", n, a, b, x, word, set, c, used, sscanf("", "%d", &a), sscanf("x", "%d", &a));
  char line[16];
  while (scanf("%d", &a) == 1) printf("read %d\n", a);
  ungetc(getchar(), stdin);
  while (fgets(line, sizeof line, stdin)) printf("<%s>", line);
  printf("%d %d\n", getchar(), feof(stdin) != 0);
}

static int sign(int x) { return (x > 0) - (x < 0); }

static void strings(void) {
  char text[64], *rest;
  strcat(strncat(strcpy(text, "one"), ",two;ignored", 5), ";three");
  char *copy = strdup(text);
  printf("%s %zu %zu %s %s %s %s\n", copy, strlen(text), strnlen(text, 4), strchr(text, 't'), strrchr(text, 't'), strstr(text, "o;"), strpbrk(text, ";,"));
  printf("%zu %zu %d %d\n", strspn(text, "eno"), strcspn(text, ";"), !strchr(text, 'z'), !memchr(text, 'w', 4));
  printf("%d %d %d %d\n", sign(strcmp(text, "one")), sign(strncmp(text, "only", 2)), sign(strcasecmp("aB", "Ac")), sign(memcmp(text, "\xff", 1)));
  for (char *word = strtok(text, ",;"); word; word = strtok(NULL, ",;")) puts(word);
  for (char *word = strtok_r(copy, "e", &rest); word; word = strtok_r(NULL, "e", &rest)) puts(word);
  memmove(text + 1, strncpy(text, "ab", 8), 4);
  puts(text);
  free(copy);
  unsigned sum = 0;
  for (int c = -1; c < 256; c++) {
    const int classes[] = {isalpha(c), isdigit(c), isspace(c), isupper(c), islower(c), ispunct(c), isxdigit(c), isalnum(c), isprint(c), isgraph(c), iscntrl(c), isblank(c)};
    for (size_t i = 0; i < COUNT(classes); i++) sum = sum * 3 + !!classes[i];
    sum += toupper(c) * 5 + tolower(c);
  }
  printf("%u\n", sum);
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void sorting(void) {
  int *numbers = calloc(4, sizeof *numbers);
  numbers = realloc(numbers, 20 * sizeof *numbers);
  printf("%d\n", rand());
  srand(7);
  for (int i = 2; i < 20; i++) numbers[i] = rand() % 1000;
  int key = numbers[9];
  qsort(numbers, 20, sizeof *numbers, ascending);
  for (int i = 0; i < 20; i++) printf("%d ", numbers[i]);
  printf("%td %d\n", (int *)bsearch(&key, numbers, 20, sizeof key, ascending) - numbers, abs(-key));
  free(numbers);
}

static void mathematics(void) {
  for (volatile double x = -2.5; x < 3; x += 1.25) {
    int exponent;
    double whole, fraction = frexp(x, &exponent);
    printf("%g %g %g %g %g %ld %g %d %g ", floor(x), ceil(x), round(x), rint(x), trunc(x), lround(x), fraction, exponent, modf(x, &whole));
    printf("%.12g %.12g %.12g %.12g %.12g %.6g ", sin(x), exp(x), pow(2, x), atan2(x, 2), sqrt(fabs(x)), cosf(x));
    printf("%g %g %g %g %g %d\n", fmod(x, 0.75), fmax(x, NAN), ldexp(x, 3), copysign(2, x), fma(x, x, 1), isfinite(1 / x));
  }
}

static void farewell(void) { puts("bye"); }

int main(int argc, char **argv) {
  atexit(farewell);
  printf("%d %s %d\n", argc, argv[1], !argv[argc]);
  printing();
  parsing();
  strings();
  sorting();
  mathematics();
  exit(259);
}
