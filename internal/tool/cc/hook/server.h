// The hook's side of its talk with llpass; stage.go has the other.
//
// The module travels in an unnamed file, which is llpass's standard output and,
// unlike a pipe, cannot raise SIGPIPE in the compiler. On a socket, which is its
// standard input, we send the stage's letter and the level's digit. The answer
// is '=', or '!' if the file now holds another module. llpass ends with the socket.
#pragma once

#include "llvm.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#else
extern char **environ;
#endif

namespace hook {

// Unlike report_fatal_error, this asks for no bug report.
[[noreturn]] inline void quit() {
  llvm::sys::RunInterruptHandlers(); // removes unfinished outputs
  _exit(1);
}

[[noreturn]] inline void fail(const std::string &why) {
  (void)fprintf(stderr, "llpass: %s\n", why.c_str());
  quit();
}

inline void check(bool succeeded, const std::string &what) {
  if (!succeeded)
    fail("cannot " + what + ": " + strerror(errno));
}

inline std::string readAll(int file, const std::string &name) {
  const off_t size = lseek(file, 0, SEEK_END);
  check(size >= 0, "read " + name);
  std::string text(size, '\0');
  for (off_t done = 0; done < size;) {
    const ssize_t more = pread(file, &text[done], size - done, done);
    check(more > 0, "read " + name);
    done += more;
  }
  return text;
}

// Settings are in a file beside the hook's own, so that its name stands for them
// in a compiler cache. Each word there ends in a zero byte.
struct Settings {
  std::string stages;     // the letters of those that have steps
  std::string loopDepths; // for each, a digit: without loops that deep, it has nothing to do
  unsigned lowestLevel;   // below which nothing runs
  std::vector<std::string> command;
};

inline Settings readSettings() {
  Dl_info self{};
  check(dladdr(reinterpret_cast<void *>(readSettings), &self) != 0, "find the hook's file");
  const std::string path = self.dli_fname + std::string(".settings");
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  check(file >= 0, "open " + path);
  const std::string text = readAll(file, path);
  close(file);
  std::vector<std::string> words;
  for (size_t at = 0; at < text.size(); at += words.back().size() + 1)
    words.emplace_back(&text[at]);
  if (words.size() < 4 || words[1].size() != words[0].size())
    fail(path + " is damaged; remove it");
  return {words[0], words[1], words[2] == "0" ? 0U : 1U, {words.begin() + 3, words.end()}};
}

// Some of LLVM's choices follow the order of use lists, so a text that replaces a module must
// keep it. No bundled pass looks at it, and working it out is a third of the cost of printing.
enum class UseLists : char { ordered, unordered };

// A Server is the llpass process that serves all the stages of one module.
class Server {
public:
  Server(std::vector<std::string> command, unsigned level) : command(std::move(command)), level(level) {}
  Server(const Server &) = delete;
  Server &operator=(const Server &) = delete;

  ~Server() {
    if (child != 0)
      finish();
  }

  // Returns the text of the module after a stage, or nothing if that is the same.
  std::optional<std::string> run(char stage, llvm::Module &module, UseLists useLists) {
    while (!failed) {
      const char answer = ask(stage, module, useLists);
      if (answer == '=')
        return {};
      if (answer == '!')
        return readAll(file, "the module");
      const int status = finish();
      const bool crashed = WIFSIGNALED(status) || WEXITSTATUS(status) == 2;
      if (crashed && command.back() != apart)
        command.emplace_back(apart);
      else
        giveUp(module, status);
    }
    return {};
  }

private:
  // With this flag llpass survives a pass that crashes or hangs, and can name it. That is slower.
  static constexpr const char *apart = "-apart";

  void giveUp(llvm::Module &module, int status) {
    failed = true;
    if (WIFSIGNALED(status))
      (void)fprintf(stderr, "llpass: %s was killed: %s\n", command[0].c_str(), strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 1) // with which it has said why
      (void)fprintf(stderr, "llpass: %s ended early, with status %d\n", command[0].c_str(), WEXITSTATUS(status));
    if (!IS_CLANG) // rustc may overlook an error of LLVM's
      quit();
    // As after any error, clang then removes the output of an earlier compilation.
    LLVMGetModuleContext(&module)->emitError({"the pipeline of llpass failed", {}});
  }

  // Returns 0 if llpass has ended.
  char ask(char stage, const llvm::Module &module, UseLists useLists) {
    if (child == 0)
      start();
    check(ftruncate(file, 0) == 0 && lseek(file, 0, SEEK_SET) == 0, "write the module");
    {
      llvm::raw_fd_ostream out(file, /*closes=*/false, /*unbuffered=*/false, {});
      module.print(out, nullptr, /*useListOrder=*/useLists == UseLists::ordered, /*forDebugging=*/false);
    }
    const char request[] = {stage, static_cast<char>('0' + level)};
    char answer = 0;
    if (send(socket, request, sizeof request, MSG_NOSIGNAL) == sizeof request)
      while (recv(socket, &answer, 1, 0) < 0 && errno == EINTR) {}
    return answer;
  }

  void start() {
    int ends[2];
#ifdef __linux__
    file = memfd_create("llpass", MFD_CLOEXEC);
    const int kind = SOCK_STREAM | SOCK_CLOEXEC;
#else
    FILE *unnamed = tmpfile();
    check(unnamed != nullptr, "make a file for the module");
    file = fcntl(fileno(unnamed), F_DUPFD_CLOEXEC, 0);
    (void)fclose(unnamed);
    const int kind = SOCK_STREAM;
#endif
    check(file >= 0, "make a file for the module");
    check(socketpair(AF_UNIX, kind, 0, ends) == 0, "make a socket");
    socket = ends[0];
    fcntl(socket, F_SETFD, FD_CLOEXEC);

    std::vector<char *> args(command.size() + 1);
    for (size_t i = 0; i < command.size(); i++)
      args[i] = command[i].data();
    std::string oneThread = "GOMAXPROCS=1"; // Go starts faster so, and llpass adds threads for a large module
    std::vector<char *> variables{oneThread.data()};
    for (char *const *variable = environ; *variable != nullptr; variable++)
      variables.push_back(*variable);
    variables.push_back(nullptr);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, file, STDOUT_FILENO);
    errno = spawn(args.data(), streams, variables.data());
    check(errno == 0, "start " + command[0]);
    posix_spawn_file_actions_destroy(&streams);
    close(ends[1]);
  }

  int spawn(char *const *args, const posix_spawn_file_actions_t &streams, char *const *variables) {
#ifdef __linux__
    // Go's monitor thread wakes every 20 microseconds at first. A child inherits leave to oversleep.
    const unsigned long usual = prctl(PR_GET_TIMERSLACK);
    const unsigned long millisecond = 1000000;
    prctl(PR_SET_TIMERSLACK, millisecond);
#endif
    const int error = posix_spawn(&child, args[0], &streams, nullptr, args, variables);
#ifdef __linux__
    prctl(PR_SET_TIMERSLACK, usual);
#endif
    return error;
  }

  // Ends llpass, and returns its status.
  int finish() {
    shutdown(socket, SHUT_RDWR);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {}
    close(socket);
    close(file);
    child = 0;
    return status;
  }

  std::vector<std::string> command;
  unsigned level;
  bool failed = false;
  pid_t child = 0;
  int socket = -1;
  int file = -1;
};

} // namespace hook
