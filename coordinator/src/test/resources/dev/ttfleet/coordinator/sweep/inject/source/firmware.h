// The least that a kernel needs from its firmware. Each call is one store, so that the compiler keeps it in its place.
#pragma once
#define INLINE __attribute__((always_inline)) inline
#define STEP(name, mark) template <int... N, class... A> INLINE void name(A...) { *(volatile int*)0x400 = mark; }

INLINE int argument() { return *(volatile int*)0x404; }
INLINE void riscv_wait(unsigned cycles) { *(volatile unsigned*)0x408 = cycles; }
STEP(work, 1)
STEP(cb_wait_front, 2)
STEP(cb_pop_front, 3)
STEP(noc_async_write_barrier, 4)
STEP(llk_math_wait_for_dest_available, 5)
STEP(llk_packer_wait_for_math_done, 6)
STEP(tensix_sync, 7)

asm(".macro .ttinsn word\n .word \\word\n .endm");
#define TT_OP_NOP 0x02000000
#define TT_OP_SFPNOP 0x8f000000
#if defined(COMPILE_FOR_TRISC) && COMPILE_FOR_TRISC == 1
#define MATH(x) x
#else
#define MATH(x)
#endif
#if defined(COMPILE_FOR_TRISC) && COMPILE_FOR_TRISC == 2
#define PACK(x) x
#else
#define PACK(x)
#endif
