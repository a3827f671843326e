// ttfleet rewrites these two lines for each point. At count 0 the hooks emit nothing.
#define R_NOP_COUNT 0
#define R_NOP_POS 0

#include "dataflow_api.h"

#define HOOK(position)                                                                       \
    if constexpr (R_NOP_POS == position) {                                                   \
        _Pragma("GCC unroll 128") for (int i = 0; i < R_NOP_COUNT; ++i) asm volatile("nop"); \
    }

void kernel_main() {
    HOOK(0)
    cb_reserve_back(0, 1);
    HOOK(1)
    noc_async_read(get_arg_val<uint32_t>(0), get_write_ptr(0), get_tile_size(0));
    noc_async_read_barrier();
    cb_push_back(0, 1);
}
