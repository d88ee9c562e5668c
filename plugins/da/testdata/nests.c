// Each comment gives the answer for the next function's first access against its last.
#include <string.h>

#define FOR(i, n) for (long i = 0; i < (n); i++)
#define FORINT(i, n) for (int i = 0; i < (n); i++)
#define FORSIZE(i, n) for (size_t i = 0; i < (n); i++)
#define NEST(name, params, loops, first, second) \
  int name params { int s = 0; loops { first = s; s += second; } return s; }

// consistent flow [2]
NEST(strong, (int *a), FOR(i, 100), a[i + 2], a[i])
// flow [<>]
NEST(crossing, (int *a), FOR(i, 100), a[i], a[99 - i])
// flow [p<=|<]
NEST(zero_load, (int *a), FOR(i, 100), a[i], a[0])
// flow [<]
NEST(exact_siv, (int *a), FOR(i, 100), a[2 * i + 1], a[i])
// none
NEST(symbolic_rdiv, (int *a, long n), FOR(i, n), a[i + n], a[i])
// flow [<> *]
NEST(gcd, (int *a), FOR(i, 100) FOR(j, 100), a[3 * i + 2 * j], a[i + 2 * j + 1])
// consistent flow [-9 -9]
NEST(banerjee, (int *a), FOR(i, 10) FOR(j, 10), a[i + j], a[i + j + 18])
// consistent flow [0 S|<]
NEST(scalar, (int *a), FOR(i, 100) FOR(j, 100), a[i], a[i])
// consistent flow [0 0|<]
NEST(variable_rows, (long n, long m, int a[n][m]), FOR(i, n) FOR(j, m), a[i][j], a[i][j])
// consistent flow [1 0]
NEST(row_above, (long n, long m, int a[n][m]), FOR(i, n) FOR(j, m), a[i][j], a[i - 1][j])
// consistent flow [0 0|<]
NEST(int_rows, (int *a, int n, int m), FORINT(i, n) FORINT(j, m), a[i * m + j], a[i * m + j])
// consistent flow [0 0 0|<]
NEST(three_extents, (long n, long m, long o, int a[n][m][o]), FOR(i, n) FOR(j, m) FOR(k, o), a[i][j][k], a[i][j][k])
// consistent flow [0 0|<]
NEST(size_rows, (int *a, size_t n, size_t m), FORSIZE(i, n) FORSIZE(j, m), a[i * m + j], a[i * m + j])
// consistent flow [0 0 0|<]
NEST(size_planes, (int *a, size_t n, size_t m, size_t o), FORSIZE(i, n) FORSIZE(j, m) FORSIZE(k, o),
     a[(i * m + j) * o + k], a[(i * m + j) * o + k])
// consistent flow [1 0]
NEST(fixed_rows, (int a[][100], long n), FOR(i, n) FOR(j, 100), a[i + 1][j], a[i][j])
// consistent flow [1 -1]
NEST(coupled, (int a[][200]), FOR(i, 50) FOR(j, 50), a[i + 1][i + j], a[i][i + j])
// none
NEST(triangle, (int a[][100]), FOR(i, 100) FOR(j, i), a[i][j], a[j][i])
// none
NEST(variable_triangle, (long n, int a[n][n]), FOR(i, n) FOR(j, i), a[i][j], a[j][i])
// consistent flow [1]
NEST(shared_offset, (int *a, long k), FOR(i, 100), a[i + k + 1], a[i + k])
// consistent flow [(sext i32 %k to i64)|<]
NEST(symbolic_distance, (int *a, int k), FOR(i, 100), a[i + k], a[i])
// none
NEST(parity, (int *a, long k), FOR(i, 100), a[2 * i + 2 * k], a[2 * i + 1])
// none
NEST(int_halves, (int *a, int n), FORINT(i, n), a[i + n], a[i])
// none
NEST(masked, (int *a), FOR(i, 100), a[i & 7], a[(i & 7) + 8])
// none
NEST(halved, (int *a), FOR(i, 100), a[i / 2], a[i / 2 + 60])
// consistent flow [0|<]
NEST(squares, (int *a), FOR(i, 100), a[i * i], a[i * i])
// none
NEST(guarded, (int *a), FOR(i, 100) if (i < 50), a[i], a[i + 50])
// none
NEST(mixed_sizes, (char *a), FOR(i, 100), ((int *)a)[i], a[i + 400])
// flow [*|<]
NEST(stride_may_be_zero, (int *a, long k), FOR(i, 100), a[i * k], a[i * k])
// consistent flow [0|<]
NEST(stride_is_positive, (int *a, long k), if (k > 0) FOR(i, 100), a[i * k], a[i * k])
// flow [*|<]
NEST(byte_index, (int *a), FOR(i, 300), a[(unsigned char)i], a[(unsigned char)i])
// consistent flow [1]
NEST(unsigned_counter, (int *a, unsigned n), for (unsigned i = 0; i < n; i++), a[i + 1], a[i])
// consistent flow [-1]
NEST(down, (int *a, int n), for (int i = n; i > 0; i--), a[i + 1], a[i])
// consistent flow [1]
NEST(pointers, (int *a, int *end), for (int *p = a; p != end; p++), p[1], p[0])

// none
void cleared(int *a) {
  FOR(i, 100) {
    memset(a + i, 0, 4);
    a[i + 200] = 1;
  }
}

// flow [|<] / assuming 1 loop level(s) fused:  [1|<]
int siblings(int *a) {
  int s = 0;
  FOR(i, 100) a[i + 1] = i;
  FOR(j, 100) s += a[j];
  return s;
}

// none
void running_pointer(int *p) { FOR(i, 100) FOR(j, 100) *p++ = j; }

// none
void running_pointer_in_variable_rows(int *p, int n, int m) { FORINT(i, n) FORINT(j, m) *p++ = j; }
