#!/bin/sh
# Rewrites each NAME.ll, as the front end emits it, and NAME.out from the source beside them.
# Needs clang-22, opt-22 and a rustc whose LLVM is no newer.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for source in *.c; do
  clang-22 --target=x86_64-unknown-linux-gnu -O2 -Xclang -disable-llvm-passes -ffp-contract=off \
    -fno-discard-value-names -fno-ident -S -emit-llvm "$source" -o "${source%.c}.ll"
done
for source in *.rs; do
  # Link-time optimisation brings in the panic code from core, so that the module is a whole program.
  rustc --edition=2021 --target=x86_64-unknown-linux-gnu --crate-type=staticlib -O -Cpanic=abort -Clto=fat \
    -Ccodegen-units=1 -Cno-prepopulate-passes --emit=llvm-ir,link --out-dir="$scratch" "$source"
  opt-22 -S -strip-debug -passes=internalize,globaldce -internalize-public-api-list=main \
    <"$scratch/${source%.rs}.ll" >"${source%.rs}.ll"
done
for module in *.ll; do
  clang-22 -w "$module" -o "$scratch/program"
  "$scratch/program" >"${module%.ll}.out"
done
