// Exceptions, structs by value, restrict, variable-length arrays and loops, for inlining with debug information.
extern "C" int printf(const char *, ...);

struct Big { long n[6]; };
struct Noisy {
  int id;
  ~Noisy() { printf("~%d ", id); }
};

static long spend(Big b) { return b.n[0] += b.n[5]; }
static void risky(int x) {
  Noisy guard{x};
  if (x % 3 == 2) throw x;
}
static int shield(int x) {
  try { risky(x + 1); } catch (long) { return -1; }
  return x;
}
inline void add(int *__restrict to, const int *__restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] += from[i];
}
__attribute__((always_inline)) inline int last(int n) {
  int row[n];
  for (int i = 0; i < n; i++) row[i] = i * i;
  return row[n - 1];
}
template <int (*F)(int)> int through(int x) { return F(x); }

int main(int argc, char **) {
  Big b = {{1, 2, 3, 4, 5, 6}};
  int p[3] = {1, 2, 3}, q[3] = {4, 5, 6};
  for (int i = 0; i < 3 * argc; i++) {
    try { printf("%d ", through<shield>(i) + shield(0)); } catch (int e) { printf("caught%d ", e); }
    add(p, q, 3);
    add(q, p, 2);
  }
  printf("%ld %ld %d %d\n", spend(b), spend(b), q[1], last(argc + 4));
}
