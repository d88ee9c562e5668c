// Each comment is part of the remark that the next nest must get. Nests that nearly match stand together.
#include <math.h>
#include <stddef.h>

enum { ROW = 24, SIZE = ROW * ROW };
double cells[4 * SIZE];
struct matrix { int rows, cols; int *at; };
extern void unknown(void);

#define FOR(i, n) for (int i = 0; i < (n); i++)
#define AT(p, row, column) p[(row) * ld + (column)]

// run_NAME puts the array that is written at the given place, which may be on top of the others.
#define NEST(name)                                                                        \
  __attribute__((noinline)) double name(int, int, int, double *, double *, double *);     \
  double run_##name(int n, int m, int ld, int place) {                                    \
    FOR(i, 4 * SIZE) cells[i] = 1 + (i * 37 % 101) / 7.0;                                 \
    return name(n, m, ld, cells + ROW, cells + SIZE + ROW, cells + place);                \
  }                                                                                       \
  double name(int n, int m, int ld, double *a, double *b, double *c)

// interchanged
NEST(product) { FOR(i, 2) FOR(j, n) { double s = 0; FOR(k, m) s += AT(a, i, k) * AT(b, k, j); AT(c, i, j) = s; } return 0; }
// interchanged
NEST(product_in_memory) { FOR(j, n) FOR(k, m) c[j] += a[k] * AT(b, k, j); return 0; }
// already walk memory in order
NEST(product_in_order) { FOR(k, m) FOR(j, n) c[j] += a[k] * AT(b, k, j); return 0; }
// too short to gain
NEST(few_columns) { FOR(j, n & 7) FOR(k, m) c[j] += a[k] * AT(b, k, j); return 0; }
// a pragma says
NEST(pragma) {
  FOR(j, n)
#pragma clang loop unroll_count(2)
  FOR(k, m) c[j] += a[k] * AT(b, k, j);
  return 0;
}
// one way out
NEST(leaves_early) { FOR(j, n) FOR(k, m) { if (a[k] < 0) break; c[j] += AT(b, k, j); } return 0; }
// volatile or atomic load
NEST(volatile_load) { FOR(j, n) FOR(k, m) c[j] += ((volatile double *)b)[k * ld + j]; return 0; }
// call that must keep its place
NEST(calls) { FOR(j, n) { FOR(k, m) c[j] += AT(b, k, j); unknown(); } return 0; }
// interchanged
NEST(may_recurse) { FOR(j, n) FOR(k, m) c[j] += AT(b, k, j); unknown(); return 0; }
// interchanged
NEST(sets_errno) { FOR(j, n) { FOR(k, m) c[j] += AT(b, k, j); c[j] = sqrt(c[j]); } return 0; }
// the call may overlap with the call
NEST(sets_errno_out_of_turn) { FOR(j, n) FOR(k, m) c[j] += sqrt(AT(b, k, j)) + AT(a, k, j) * b[(k + 1) * ld + j] * a[(k + 1) * ld + j] * a[(k + 2) * ld + j]; return 0; }

// interchanged
NEST(from_above) { FOR(x, n) FOR(y, m) AT(c, y + 1, x) = AT(c, y, x) * AT(a, y, x); return 0; }
// dependence from the load
NEST(from_above_right) { FOR(x, n) FOR(y, m) AT(c, y + 1, x) = AT(c, y, x + 1) * AT(a, y, x); return 0; }
// interchanged
NEST(unsigned_index) { for (unsigned x = 0; x < n; x++) for (unsigned y = 0; y < m; y++) c[y * ld + x] += a[y * ld + x]; return 0; }
// interchanged
NEST(size_index) { for (size_t x = 0; x < n; x++) for (size_t y = 0; y < m; y++) c[y * ld + x] += a[y * ld + x]; return 0; }
// interchanged
NEST(byte_counters) {
  for (unsigned char x = 0; x != (unsigned char)n; x++) for (unsigned char y = 0; y != (unsigned char)m; y++) AT(c, y, x) += AT(a, y, x);
  return 0;
}
// interchanged
NEST(fixed_rows) { FOR(x, n) FOR(y, m) ((double(*)[20])c)[y][x] += ((double(*)[20])a)[y][x]; return 0; }
// interchanged
NEST(walking_pointer) { FOR(x, n) { double *p = a + x; FOR(y, m) { c[x] += *p; p += ld; } } return 0; }
// interchanged
NEST(row_pointers) {
  static double *rows[ROW];
  FOR(y, m) rows[y] = b + (m - 1 - y) * ld;
  FOR(x, n) FOR(y, m) c[x] += rows[y][x];
  return 0;
}
// interchanged
NEST(vector_of_vectors) {
  static struct vector { double *begin, *end, *limit; } rows[ROW], *volatile first = rows, *volatile last;
  FOR(y, m) rows[y].end = n + (rows[y].begin = b + y * ld);
  last = rows + m;
  struct vector *begin = first, *end = last;
  for (size_t x = 0; x < (size_t)(begin->end - begin->begin); x++)
    for (size_t y = 0; y < (size_t)(end - begin); y++) c[x] += begin[y].begin[x];
  return 0;
}
// no test in front of the nest can tell
NEST(written_row_pointers) {
  static double *rows[ROW];
  FOR(y, m) rows[y] = c + (m - 1 - y) * ld;
  FOR(x, n) FOR(y, m) rows[y][x] = a[x];
  return 0;
}
// no test in front of the nest can tell
NEST(indirect) { FOR(x, n) FOR(y, m) c[x] += AT(b, y, x) * a[(int)AT(b, y, x)]; return 0; }

// jammed it
NEST(rows) { FOR(i, n) { double s = 0; FOR(k, m) s += AT(a, i, k) * b[k]; c[i] = s; } return 0; }
// jammed it
NEST(triangle) { FOR(i, n) { double s = b[i]; FOR(k, i) s -= AT(a, i, k) * c[k]; c[i] = s / AT(a, i, i); } return 0; }
// dependence from the store
NEST(triangle_reads_newest_first) { FOR(i, n) { double s = b[i]; FOR(k, i) s -= AT(a, i, k) * c[i - 1 - k]; c[i] = s; } return 0; }
// whether an inner loop runs differs
NEST(skips_by_data) { FOR(i, n) if (b[i] > 5) { double s = 0; FOR(k, m) s += AT(a, i, k); c[i] = s; } return 0; }
// count of a loop is not linear
NEST(counts_by_data) { FOR(i, n) { double s = 0; FOR(k, (int)b[i]) s += AT(a, i, k); c[i] = s; } return 0; }

// interchanged
NEST(total_of_sums) { double t = 0; FOR(j, n) { double s = 0; FOR(k, m) s += AT(a, k, j); t += s; } return t; }
// in an order that matters
NEST(total) { double t = 0; FOR(j, n) FOR(k, m) t += AT(a, k, j); return t; }
// interchanged
NEST(integer_total) { int t = 0; FOR(j, n) FOR(k, m) t += (int)AT(a, k, j); return t; }
// in an order that matters
NEST(integer_hash) { unsigned t = 0; FOR(j, n) FOR(k, m) t = t * 3 + (int)AT(a, k, j); return t; }

// interchanged
NEST(sizes_in_memory) {
  struct matrix *volatile escaped = &(struct matrix){m, n, (int *)c};
  struct matrix *t = escaped;
  FOR(x, t->cols) FOR(y, t->rows) t->at[y * t->cols + x] = y + x;
  return 0;
}
