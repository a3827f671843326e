// ttfleet rewrites these two lines for each point. At count 0 the hooks emit nothing.
#define W_NOP_COUNT 0
#define W_NOP_POS 0

#include "dataflow_api.h"

#define HOOK(position)                                                                       \
    if constexpr (W_NOP_POS == position) {                                                   \
        _Pragma("GCC unroll 128") for (int i = 0; i < W_NOP_COUNT; ++i) asm volatile("nop"); \
    }

void kernel_main() {
    HOOK(0)
    cb_wait_front(16, 1);
    HOOK(1)
    noc_async_write(get_read_ptr(16), get_arg_val<uint32_t>(0), get_tile_size(16));
    noc_async_write_barrier();
    cb_pop_front(16, 1);
}
