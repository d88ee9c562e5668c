// Floating-point arithmetic: the Mandelbrot set, drawn in characters.
#include <stdio.h>

enum { WIDTH = 64, HEIGHT = 24, LIMIT = 100 };

static int escape(double re, double im) {
  double x = 0, y = 0;
  int steps = 0;
  while (steps < LIMIT && x * x + y * y <= 4) {
    double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    steps++;
  }
  return steps;
}

static char shade(int steps) {
  if (steps == LIMIT) return '#';
  if (steps > 12) return '+';
  if (steps > 5) return '.';
  return ' ';
}

int main(void) {
  char line[WIDTH + 1] = {0};
  for (int row = 0; row < HEIGHT; row++) {
    for (int column = 0; column < WIDTH; column++) line[column] = shade(escape(column / 24.0 - 2, row / 10.0 - 1.2));
    puts(line);
  }
  return 0;
}
