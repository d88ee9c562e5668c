// Follows the letters of its argument: work, fork a child that exits at once, Fork
// one that goes on too, exec itself, spawn itself, use a thread, kill a child, or _exit.
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void *work(void *unused) {
  for (volatile int i = 0; i < 10000; i++) {
  }
  return unused;
}

int main(int argc, char **argv) {
  char *empty[] = {NULL};
  for (char *step = argv[1]; *step; step++) {
    pthread_t thread;
    pid_t child;
    int ready[2];
    switch (*step) {
    case 'w':
      work(NULL);
      break;
    case 'f':
      if (!fork())
        _exit(0);
      break;
    case 'F':
      fork();
      break;
    case 'e':
      execle(argv[0], argv[0], step + 1, NULL, empty);
      return 1;
    case 's':
      posix_spawn(&child, argv[0], NULL, NULL, (char *[]){argv[0], "w", NULL}, empty);
      break;
    case 't':
      pthread_create(&thread, NULL, work, NULL);
      pthread_join(thread, NULL);
      break;
    case 'k':
      pipe(ready);
      child = fork();
      if (!child) {
        write(ready[1], "", 1);
        pause();
      }
      read(ready[0], &argc, 1);
      kill(child, SIGKILL);
      break;
    case 'x':
      _exit(0);
    }
    wait(NULL);
  }
}
