/* Puts HIP, OpenMP and SYCL device code behind .bss, where its size cannot part host code from its data. Give it to
 * GNU ld or lld with -Wl,-T,FILE. It adds to the linker's own layout.
 *
 * Only 64-bit pointers lead to these sections. The records that hold those pointers stay with the data.
 * Clang's new offload driver aligns a bundle to 16 bytes only, and SUBALIGN puts its images on page boundaries.
 *
 * GNU ld lets read-only sections share a writable segment unless an unused page lies between them and the data. There
 * may be data on both sides, since that of -mcmodel=medium comes last. */
SECTIONS
{
  . = ALIGN(CONSTANT(MAXPAGESIZE)) + CONSTANT(MAXPAGESIZE);
  .hip_fatbin ALIGN(CONSTANT(MAXPAGESIZE)) : SUBALIGN(4096) { *(.hip_fatbin .hip_fatbin.*) }
  .llvm.offloading ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.llvm.offloading .llvm.offloading.*) }
  .sycl_images ALIGN(CONSTANT(MAXPAGESIZE)) : { *(__CLANG_OFFLOAD_BUNDLE__sycl-*) }
  . = ALIGN(CONSTANT(MAXPAGESIZE)) + CONSTANT(MAXPAGESIZE);
}
INSERT AFTER .bss;
