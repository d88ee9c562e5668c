// Exercises exceptions. Its output is compared with that of a native build.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

struct Noisy {
  int id;
  ~Noisy() { std::printf("~%d ", id); }
};
struct Base {
  virtual int code() const { return 1; }
  virtual ~Base() { std::printf("~Base "); }
};
struct Derived : Base {
  int code() const override { return 2; }
};
struct Mine : std::runtime_error {
  Mine() : std::runtime_error("mine") {}
};

static Noisy global{99};

[[gnu::noinline]] static void fail(int how) {
  auto guard = std::make_unique<Noisy>();
  guard->id = how;
  switch (how) {
  case 0: throw 7;
  case 1: throw Derived();
  case 2: throw "text";
  case 3: std::vector<int>(2).at(how) = 1; break;
  case 4: throw Mine();
  case 5: throw std::invalid_argument("invalid");
  case 6: throw 1.5;
  }
}

int main() {
  for (int how = 0; how < 8; how++) {
    try {
      try {
        fail(how);
      } catch (int n) {
        static Noisy once{n};
        std::printf("int %d ", n);
        throw;
      } catch (const std::logic_error &e) {
        std::printf("logic %s ", e.what());
      }
    } catch (const Base &b) {
      std::printf("base %d ", b.code());
    } catch (const char *text) {
      std::printf("%s ", text);
    } catch (const std::exception &e) {
      std::printf("exception %s ", e.what());
    } catch (...) {
      std::printf("other ");
    }
    std::puts("");
  }
}
