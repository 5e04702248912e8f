#!/usr/bin/env bash
# make_seeds.sh FOLDER: builds the tests' own programs into one subfolder of seeds for each fuzz target.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"/{containers,packs,elf,coff,native,spirv,command-line,text,linking,scratch}
cd "$1"

PATH=/usr/lib/llvm-19/bin:$PATH
small=(clang++ -nogpuinc -nogpulib -O1 --offload-arch=gfx906 -fPIC "$root/tests/tools/binaries/sources/small.hip")
image=(--cuda-device-only --no-gpu-bundle-output -c)
programs=$root/tests/runtime/programs/sources

"${small[@]}" "${image[@]}" -mcode-object-version=4 -o native/small.co
"${small[@]}" "${image[@]}" -g -o native/with_dwarf.co
for name in square with_destructor; do
  clang++ -nogpuinc -nogpulib -O1 --offload-arch=gfx906 -fgpu-allow-device-init -I "$root/include" "${image[@]}" \
    "$programs/$name.hip" -o "native/$name.co"
done

for source in "$root"/examples/{reduction,histogram}.hip "$root"/tests/runtime/programs/spirv/probe.hip \
  "$root"/tests/device/cases/{cooperation,printf,variables}.hip; do
  hip-fatbin cc -I "$root" -std=c++20 --offload-device-only "$source" -o scratch/spirv.bundle
  cp "$(hip-fatbin extract -o scratch scratch/spirv.bundle)" "spirv/$(basename "$source" .hip).spv"
done
hip-fatbin cc --offload-arch=tgllp --offload-device-only "$root/examples/saxpy.hip" -o scratch/intel.bundle
cp "$(hip-fatbin extract -t tgllp -o scratch scratch/intel.bundle)" native/intel.bin

"${small[@]}" --cuda-device-only -c -o containers/bundle
clang-offload-packager --image=file=native/small.co,triple=amdgcn-amd-amdhsa,arch=gfx906,kind=openmp -o containers/offload
"$root/build/tests/fuzz/hfb_write_seeds" native/small.co .

"${small[@]}" -c --offload-compress -o elf/hip.o
"${small[@]}" -c -fgpu-rdc -o elf/rdc.o
hip-fatbin wrap --kind openmp -o elf/openmp.o native/small.co
cc -c -fPIC -I "$root/include" "$root/tests/tools/outline/sources/sycl_images.c" -o elf/sycl.o
rm -f elf/both.a && ar rcs elf/both.a elf/hip.o elf/sycl.o
ld.lld -shared --build-id elf/{hip,openmp,sycl}.o -o elf/lld.so
ld -shared -z noseparate-code -z pack-relative-relocs -s elf/hip.o -o elf/bfd.so

"${small[@]}" -c --offload-compress --target=x86_64-w64-mingw32 -o coff/mingw.obj
clang --target=x86_64-pc-windows-msvc -ffreestanding -c "$root/tests/tools/outline/sources/sycl_images.c" -o coff/sycl.obj
hip-fatbin wrap --format coff --compress -o coff/wrapped.obj native/small.co
lld-link /dll /noentry /nodefaultlib /force:unresolved coff/mingw.obj /out:coff/a.dll >/dev/null 2>&1

hip-fatbin outline --compress --pack-dir ../packs -o scratch/a.o elf/hip.o >/dev/null
hip-fatbin outline --pack-dir ../packs -o scratch/b.o elf/sycl.o >/dev/null
llvm-objcopy --dump-section .hip_fatbin=packs/reference scratch/a.o

echo -n hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack- >command-line/entry
echo -n hip-spir64_gen-unknown-unknown--tgllp >command-line/intel
cat >command-line/flags <<'TEXT'
--offload-arch=gfx90a:xnack+,spirv --offload-arch intel_gpu_tgllp -mcode-object-version=5 -O2 -std=c++20 -fgpu-rdc
@more -D 'A=1 + 1' "in c.c" a\ b.hip -x hip main.txt -x none -MMD -MP -MF a.d -MT a.o -c -o a.o -B bin --clang=19 -v
-L . -lpart -Wl,-Bstatic -Xlinker -z -shared --target=x86_64-w64-mingw32 --offload-compress --device-link -nogpulib
TEXT

printf '%%-8.3lld %%*s %%zu %%#a %%%%\0\0\0\0\0\0\0\0\5\0\0\0\0\0\0\0text\0\0\0\0abcdefghijklmnopqrstuvwx' >text/printf
"${small[@]}" --cuda-device-only -S -emit-llvm -o text/module.ll

cp elf/rdc.o linking/
"${small[@]}" -c -fgpu-rdc --target=x86_64-w64-mingw32 -o linking/rdc.obj
hip-fatbin cc --device-link elf/rdc.o -o scratch/device.o
rm -f linking/*.a && ar rcs linking/both.a elf/rdc.o scratch/device.o && ar rcsT linking/thin.a elf/{rdc,hip}.o
echo -n '$ORIGIN/../${LIB}/$PLATFORM' >linking/run-path
rm -r scratch
