#!/usr/bin/env bash
# Finishes the prefix $1 with a copy of RE2 under Tenon's own name. RE2 comes only as a shared
# library, and a program with gRPC has another version of it, whose symbols would mix with these.
set -euo pipefail

cd "$1"
mkdir -p private/include/tenon_re2 private/lib
for header in re2.h stringpiece.h; do
  sed -E 's/\bre2( \{|::|\/)/tenon_re2\1/g' "include/re2/$header" >"private/include/tenon_re2/$header"
done

library=private/lib/libtenon_re2.so
cp --dereference lib/libre2.so "$library"
grep -aoE '_Z\w*3re2\w*' "$library" | sort -u | sed 'h; s/3re2/9tenon_re2/g; H; x; s/\n/ /' >renames
bin/patchelf --rename-dynamic-symbols renames "$library"
bin/patchelf --set-soname libtenon_re2.so "$library"
bin/patchelf --remove-rpath "$library"
