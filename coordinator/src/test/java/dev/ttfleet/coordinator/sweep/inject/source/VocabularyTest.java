package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each form of word, on each of the four surfaces, is a site for just the roles that run it. */
class VocabularyTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UNPACK READER WRITER | cb_pop_front(0); cb.wait_front(1); cb.pop_front(1); dfb.pop_front(1)",
                "PACK READER WRITER | cb_reserve_back(0); cb.reserve_back(1); dfb.push_back(1)",
                "UNPACK MATH | reconfig_data_format(0); reconfig_data_format_srcb(0)",
                "MATH PACK | acquire_dst(); release_dst()",
                "UNPACK | _llk_unpack_A_<A>(); llk_unpack_reconfig_data_format_srca(); switch_config_context(c)",
                "MATH | tile_regs_commit(); _llk_math_pack_sync_init_<S>(); _llk_math_reconfig_data_format_()",
                "PACK | tile_regs_wait(); pack_untilize_uninit(0); _llk_packer_set_math_semaphore_<S>()",
                "UNPACK MATH PACK | tilize_uninit(0); t6_mutex_acquire(0); TT_SEMGET(1); TTI_RMWCIB2(1); TT_RMWCIB3(1)",
                "UNPACK MATH PACK | TTI_UNPACR(A, 0, 0, 0, 0, 1, 1); ckernel::ckernel_template::run(); cb.read_tile_value(0)",
                "UNPACK MATH PACK READER WRITER | mailbox_write(0, 1); invalidate_l1_cache()",
                "READER WRITER | noc.async_read_barrier<T>(); sem.down(1); sem.set(1); sem.relay_unicast(noc)",
                "READER WRITER | noc_inline_dw_write<A>(0); while (!cb_pages_available_at_front(0, 1)) {}",
                "READER WRITER | noc_async_write_barrier_with_trid(1); experimental::remote_cb_pop_front(0)",
                "'' | TTI_UNPACR(A, 0, 0, 0, 0, 1, 0); int op = TT_OP_STALLWAIT(1, 2); noc_async_read(0); list.push_back(1)"
            })
    void callsBelongToTheirRoles(String roles, String calls) {
        for (String call : calls.split("; ", -1)) {
            Kernels kernels = Kernels.body(
                    "CircularBuffer cb(0); DataflowBuffer dfb(1); Semaphore<> sem(0); std::vector<int> list; " + call
                            + ";");

            List<String> hooked = Stream.of(ActorRole.values())
                    .filter(role -> !kernels.sites(role).isEmpty())
                    .map(ActorRole::name)
                    .toList();

            assertThat(String.join(" ", hooked)).as(call).isEqualTo(roles);
        }
    }
}
