// Loops through std::vector::at. The names that end in _short run two or three iterations at a time.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

using Row = std::vector<unsigned>;
using Matrix = std::vector<Row>;
#define KERNEL extern "C" [[gnu::noinline]] void

static int hide(int x) {
  asm volatile("" : "+r"(x));
  return x;
}

KERNEL kernel_product(const Matrix &a, const Matrix &b, Matrix &c, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c.at(i).at(j) += a.at(i).at(k) * b.at(k).at(j);
}

KERNEL kernel_bubble(Row &a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n - 1 - i; j++)
      if (a.at(j) > a.at(j + 1)) std::swap(a.at(j), a.at(j + 1));
}

KERNEL kernel_mirror(const Row &a, Row &b) {
  for (size_t i = 0; i < a.size(); i++) b.at(i) += a.at(a.size() - 1 - i);
}

KERNEL kernel_pascal(Row &a, int n) {
  for (int i = 1; i <= n; i++)
    for (int j = i; j > 0; j--) a.at(j) += a.at(j - 1);
}

// A store of a char may change the sizes, so they are read again each time.
KERNEL kernel_text(const std::string &from, std::string &to, int n) {
  for (int i = 0; i < n; i++) to.at(i) = from.at(i) ^ 1;
}

KERNEL kernel_pairs_short(const Row &a, Row &b, int first, int n) {
  for (int i = first; i < first + n; i++) b.at(i) = a.at(i) + a.at(i + 1);
}

int main() {
  Row a(4096), b(4096);
  Matrix p(32, Row(32, 3)), q = p;
  std::string s(4096, 'a'), t = s;
  for (int i = 0; i < 4096; i++) a[i] = i * i % 251;
  for (int round = 0; round < 20; round++) {
    kernel_product(p, p, q, hide(32));
    kernel_bubble(a, hide(200));
    kernel_mirror(a, b);
    kernel_pascal(a, hide(200));
    kernel_text(s, t, hide(4096));
    for (int first = 0; first < 1000; first++) kernel_pairs_short(a, b, first, hide(3));
  }
  unsigned sum = q[7][9] + t[5];
  for (int i = 0; i < 4096; i++) sum = sum * 31 + a[i] + b[i];
  std::printf("%08x\n", sum);
}
