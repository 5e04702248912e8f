/* AMD's inner headers include this one. */
#error "the headers in <hip/amd_detail/> are AMD's own, and do not work with those of hip-fatbin"
