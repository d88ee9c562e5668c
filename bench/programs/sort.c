// Heap sort, then binary searches in the result.
#include <stdio.h>

enum { COUNT = 1500 };
static unsigned keys[COUNT];

static void sift(unsigned *heap, int root, int size) {
  unsigned key = heap[root];
  for (int child; (child = 2 * root + 1) < size; root = child) {
    if (child + 1 < size && heap[child + 1] > heap[child]) child++;
    if (heap[child] <= key) break;
    heap[root] = heap[child];
  }
  heap[root] = key;
}

static void sort(unsigned *items, int size) {
  for (int root = size / 2 - 1; root >= 0; root--) sift(items, root, size);
  while (--size > 0) {
    unsigned largest = items[0];
    items[0] = items[size];
    items[size] = largest;
    sift(items, 0, size);
  }
}

static int contains(const unsigned *items, int size, unsigned key) {
  int low = 0, high = size;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (items[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low < size && items[low] == key;
}

int main(void) {
  unsigned seed = 1, found = 0;
  for (int i = 0; i < COUNT; i++) keys[i] = (seed = seed * 1664525 + 1013904223) >> 20;
  sort(keys, COUNT);
  for (unsigned key = 0; key < 4096; key += 3) found += contains(keys, COUNT, key);
  printf("median %u, %u found\n", keys[COUNT / 2], found);
  return 0;
}
