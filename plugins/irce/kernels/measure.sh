#!/bin/sh
# Prints the machine instructions that each kernel executes when built with -O2, with no
# pass, with LLVM's irce and with llpass's in the middle. Needs llpass (or $LLPASS),
# clang++-22, opt-22, valgrind, and a rustc whose LLVM is no newer.
set -eu
sources=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

rustc --edition=2021 --crate-type=staticlib -O -Cpanic=abort -Clto=fat -Ccodegen-units=1 \
  -Cno-prepopulate-passes --emit=llvm-ir,link "$sources/slices.rs"
opt-22 -S -strip-debug -passes=internalize,globaldce -internalize-public-api-list='main,kernel_*' slices.ll -o slices.ll
clang++-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$sources/vectors.cpp" -o vectors.ll

printf '%-14s%12s%12s%12s%8s\n' kernel 'no pass' opt-22 llpass ratio
for program in slices vectors; do
  opt-22 -S -passes='thinlto-pre-link<O2>' $program.ll -o none.ll
  opt-22 -S -passes=irce none.ll -o opt.ll
  "${LLPASS:-llpass}" opt -S -passes=irce none.ll -o llpass.ll
  for build in none opt llpass; do
    clang++-22 -w -O2 $build.ll -o $build
    valgrind --tool=cachegrind --cache-sim=no --log-file=log --cachegrind-out-file=profile ./$build >$build.out
    cmp none.out $build.out
    awk '/^fn=/ { name = $0 } /^[0-9]/ && name ~ /^fn=kernel_/ { count[substr(name, 11)] += $2 }
      END { for (name in count) print name, count[name] }' profile | sort >$build.counts
  done
  join none.counts opt.counts | join - llpass.counts |
    awk '{ printf "%-14s%12d%12d%12d%8.2f\n", $1, $2, $3, $4, $4 / $2 }'
done
