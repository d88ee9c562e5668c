// Breadth-first search through a random maze.
#include <stdio.h>

enum { SIDE = 64, UNSEEN = -1, WALL = -2 };
static int distance[SIDE][SIDE];
static struct cell { int x, y; } queue[SIDE * SIDE];

static void build(unsigned seed) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      seed = seed * 22695477 + 1;
      distance[y][x] = (seed >> 24) % 4 == 0 && x + y > 4 ? WALL : UNSEEN;
    }
}

static int farthest(void) {
  int head = 0, tail = 1, best = 0;
  queue[0].x = queue[0].y = distance[0][0] = 0;
  while (head < tail) {
    int fromX = queue[head].x, fromY = queue[head].y, steps = distance[fromY][fromX] + 1;
    head++;
    for (int direction = 0; direction < 4; direction++) {
      int x = fromX, y = fromY;
      switch (direction) {
      case 0: x++; break;
      case 1: y++; break;
      case 2: x--; break;
      case 3: y--; break;
      }
      if (x < 0 || x >= SIDE || y < 0 || y >= SIDE || distance[y][x] != UNSEEN) continue;
      distance[y][x] = steps;
      queue[tail].x = x, queue[tail].y = y;
      tail++;
      if (steps > best) best = steps;
    }
  }
  return best;
}

int main(void) {
  for (unsigned seed = 1; seed <= 2; seed++) {
    build(seed);
    printf("maze %u: %d steps\n", seed, farthest());
  }
  return 0;
}
