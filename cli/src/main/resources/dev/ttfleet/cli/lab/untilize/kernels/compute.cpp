// ttfleet rewrites these three lines for each point. At count 0 the hooks emit nothing.
#define NOP_COUNT 0
#define NOP_THREAD 0  // 0 unpack, 1 math, 2 pack
#define NOP_POS 0     // the index in the actor's "positions"

#include "compute_kernel_api/pack_untilize.h"

#define HOOK(thread, position)                                                                 \
    if constexpr (COMPILE_FOR_TRISC == thread && NOP_THREAD == thread && NOP_POS == position) { \
        _Pragma("GCC unroll 128") for (int i = 0; i < NOP_COUNT; ++i) TTI_NOP;                 \
    }

void kernel_main() {
    HOOK(0, 0) HOOK(1, 0) HOOK(2, 0)
    cb_wait_front(0, 1);
    HOOK(0, 1)
    UNPACK((llk_unpack_A(0, 0)));
    MATH((llk_math_wait_for_dest_available()));
    HOOK(1, 1)
    MATH((llk_math_eltwise_unary_datacopy(0)));
    MATH((llk_math_dest_section_done()));
    PACK((llk_packer_wait_for_math_done()));
    HOOK(2, 1)
    PACK((llk_pack_untilize(1, 16)));
    PACK((llk_pack_dest_section_done()));
    cb_push_back(16, 1);
    cb_pop_front(0, 1);
}
