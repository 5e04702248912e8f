/* Puts HIP, OpenMP and SYCL device code behind .bss, where its size cannot part host code from its data. Give it to
 * GNU ld or lld with -Wl,-T,FILE. It adds to the linker's own layout.
 *
 * Only 64-bit pointers lead to these sections. The records that hold those pointers stay with the data.
 * Clang's new offload driver aligns a bundle to 16 bytes only, and SUBALIGN puts its images on page boundaries. */
SECTIONS
{
  .hip_fatbin ALIGN(CONSTANT(MAXPAGESIZE)) : SUBALIGN(4096) { *(.hip_fatbin .hip_fatbin.*) }
  .llvm.offloading ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.llvm.offloading .llvm.offloading.*) }
  .sycl_images ALIGN(CONSTANT(MAXPAGESIZE)) : { *(__CLANG_OFFLOAD_BUNDLE__sycl-*) }
}
INSERT AFTER .bss;
