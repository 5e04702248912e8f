#!/usr/bin/env bash
# run_on_gpu.sh FOLDER: builds the device suite in FOLDER for this machine's GPUs, and runs it on each.
# `./dev gpu` calls this with `hip-fatbin` on PATH. See docs/guides/hardware.md.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
mkdir -p "$1"
cd "$1"
rm -f ./*.o cases scenarios
exec > >(tee report.txt) 2>&1

uname -sr
devices=$(hip-fatbin devices) || true
echo "$devices"
# A line for each GPU that programs see: its number, and the target to build for.
gpus=$(awk '
  /^[^ ]/ { in_use = /used by programs/ }
  /^  [0-9]+:/ { number = $1 + 0; hidden = /hidden by/ }
  /^     .*, warps of/ { kind = $1 }
  in_use && !hidden && /^     accepts/ && kind != "CPU," {
    sub(/[:,].*/, "", $2)
    print number, (kind == "AMD" ? $2 : "spirv")
  }' <<<"$devices")
[[ $gpus ]] || { echo "Programs find no GPU here." && exit 2; }

mapfile -t targets < <(awk '{ print "--offload-arch=" $2 }' <<<"$gpus" | sort -u)
cc=(hip-fatbin cc -O2 -I "$root" "${targets[@]}")
passed=0 failed=0
left_out() { echo "FAILED to build $1, which is left out" && ((++failed)); }

echo "Building with ${targets[*]}"
for source in "$root"/tests/device/cases/*.hip; do
  name=$(basename "$source" .hip)
  [[ $name == rdc_* ]] && mode=-fgpu-rdc || mode=-fno-gpu-rdc
  printf '%s\0' "$mode" "$source" -o "$name.o"
done | xargs -0 -n 4 -P "$(nproc)" "${cc[@]}" -c || left_out "part of the suite"
"${cc[@]}" "$root/tests/device/harness.cpp" ./*.o -pthread -o cases
"${cc[@]}" "$root"/tests/runtime/drivers/{scenarios,unbuildable}.hip -pthread -o scenarios || left_out "the scenarios' program"

# check TITLE COMMAND...
check() {
  local output status=0
  output=$(timeout --kill-after=10 120 "${@:2}" 2>&1 </dev/null) || status=$?
  # A scenario tries a call again, and tells of it only in what it prints.
  [[ $* != *./scenarios* || $output == done ]] || ((status)) || status=1
  if ((status == 0)); then
    ((++passed))
  else
    ((++failed))
    printf 'FAILED %s (status %d)\n%s\n' "$1" "$status" "$output"
  fi
}

while read -r number _; do
  echo "Running on GPU $number"
  for name in $(./cases); do check "$name" env HIP_VISIBLE_DEVICES="$number" ./cases "$name"; done
  [[ -x scenarios ]] || continue
  for name in copies streams kernels; do check "$name" env HIP_VISIBLE_DEVICES="$number" ./scenarios "$name"; done
done <<<"$gpus"
if [[ -x scenarios ]] && (($(wc -l <<<"$gpus") > 1)); then check "copies between two GPUs" ./scenarios peers; fi

echo "$passed passed, $failed failed. This report is in $PWD/report.txt."
((failed == 0))
