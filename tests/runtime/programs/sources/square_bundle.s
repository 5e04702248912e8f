.section .rodata
.balign 4096
.globl square_bundle
.hidden square_bundle
square_bundle: .incbin "square.bundle"
.section .note.GNU-stack, "", @progbits
