/* Gives the bundle whole pages, so that a test can make them unreadable. */
SECTIONS {
  .hip_fatbin ALIGN(4096) : { bundle_start = .; *(.hip_fatbin) . = ALIGN(4096); bundle_end = .; }
} INSERT AFTER .rodata;
