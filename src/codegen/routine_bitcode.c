// Carries the bitcode of routines/ inside heddle-codegen.
__asm__(".section .rodata\n"
        ".balign 16\n"
        ".globl routine_bitcode, routine_bitcode_end\n"
        ".hidden routine_bitcode, routine_bitcode_end\n"
        "routine_bitcode:\n"
        ".incbin \"routines.bc\"\n"
        "routine_bitcode_end:\n"
        ".previous\n");
