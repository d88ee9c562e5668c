CFLAGS = -O2 -g -Wall -Werror -MMD -MP
CXXFLAGS = $(CFLAGS) -std=c++17

test: check
	./check

check: check.o words.o
	$(CXX) -o $@ $^

-include check.d words.d
