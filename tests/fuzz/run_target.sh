#!/usr/bin/env bash
# run_target.sh FOLDER SECONDS TARGET: fuzzes one target, and prints a line about the run or the start of its fault.
cd "$1" || exit
# zstd asks for the window that a frame names, up to 2 GiB, and touches only what it fills.
if FUZZ_TARGET=$3 setarch -R tree/tests/fuzz/hfb_fuzzer -max_total_time="$2" -timeout=10 -malloc_limit_mb=2100 \
  -artifact_prefix="$3-" "corpus/$3" >"$3.log" 2>&1; then
  echo "$3: $(tail -n 1 "$3.log")"
else
  echo "$3 failed; see $1/$3.log"
  grep -m 1 -A 12 -E 'ERROR|runtime error|Assertion' "$3.log"
  exit 1
fi
