#include <cstdio>
#include <stdexcept>

int main(int argc, char **) {
  try {
    throw std::runtime_error("caught");
  } catch (const std::exception &e) {
    std::printf("%s %u\n", e.what(), unsigned(argc) * 400 / 100);
  }
}
