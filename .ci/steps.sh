# Sourced by the scripts in .ci/. A step that fails is counted, and the run goes on.

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit
source tools/toolchain/install.sh

passed=0
failed=0

# Runs a command, which counts as one test.
step() {
  echo "== $*"
  if "$@"; then ((++passed)); else ((++failed)); fi
}

# Runs `tools/bazel test` with these arguments, and counts each test case.
bazel_test() {
  echo "== tools/bazel test $*"
  local events status good bad
  events=$(mktemp)
  tools/bazel test --keep_going --build_event_json_file="$events" "$@"
  status=$?
  read -r good bad < <("$TENON_TOOLCHAIN/bin/python" .ci/count_cases.py <"$events") || bad=1
  rm "$events"
  # A target that does not build has no cases to fail.
  ((status == 0 || bad > 0)) || bad=1
  ((passed += good, failed += bad))
}

finish() {
  echo "$passed passed, $failed failed"
  exit $((failed > 0))
}
