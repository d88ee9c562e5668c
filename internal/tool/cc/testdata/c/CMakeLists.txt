cmake_minimum_required(VERSION 3.20)
project(words C CXX)
set(CMAKE_CXX_STANDARD 17)

add_library(words words.c)
add_executable(check check.cpp)
target_link_libraries(check words)

enable_testing()
add_test(NAME check COMMAND check)
