package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SiteFinderTest {
    @Test
    void eachThreadGetsItsOwnCalls() {
        Kernels kernels = Kernels.of("""
                namespace NAMESPACE { void MAIN {
                    cb_wait_front(0, 1); acquire_dst(); reconfig_data_format_srca(1); cb_push_back(1, 1);
                } }""");

        assertThat(kernels.sites(ActorRole.UNPACK))
                .containsExactly("k.cpp:MAIN:cb_wait_front", "k.cpp:MAIN:reconfig_data_format_srca");
        assertThat(kernels.sites(ActorRole.MATH))
                .containsExactly("k.cpp:MAIN:acquire_dst", "k.cpp:MAIN:reconfig_data_format_srca");
        assertThat(kernels.sites(ActorRole.PACK)).containsExactly("k.cpp:MAIN:acquire_dst", "k.cpp:MAIN:cb_push_back");
    }

    @Test
    void llkTestHasOneBodyForEachThread() {
        Kernels kernels = Kernels.of("""
                #ifdef LLK_TRISC_MATH
                void run_kernel(RUNTIME_PARAMETERS params) { _llk_math_wait_for_dest_available_<S>(); }
                #endif
                #ifdef LLK_TRISC_PACK
                void run_kernel(RUNTIME_PARAMETERS params) { _llk_packer_wait_for_math_done_(); }
                #endif
                """);

        assertThat(kernels.scan(ActorRole.PACK).llkTest()).isTrue();
        assertThat(kernels.scan(ActorRole.PACK).sites())
                .map(it -> it.name() + "@" + it.line())
                .containsExactly("start@5", "k.cpp:run_kernel:_llk_packer_wait_for_math_done_@5");
        assertThatThrownBy(() -> kernels.scan(ActorRole.UNPACK)).hasMessageContaining("has no entry for unpack");
    }

    @Test
    void onlyFunctionsThatTheActorReachesHaveSites() {
        Kernels kernels = Kernels.of(
                        "#include <api.h>\n#include \"gone.h\"\nvoid kernel_main() { lib::Stage<2> s; s.go(); }")
                .with(
                        "inc/api.h",
                        "#include \"../inc/api.h\"\n#include \"lib/stage.inl\"\nvoid unused() { mop_sync(); }")
                .with("inc/lib/stage.inl", """
                        namespace lib {
                        template <class T = int> inline std::enable_if_t<fits(1)> math() noexcept { mop_sync(); math(); }
                        __attribute__((noinline)) void pack() { mop_sync(); }
                        struct Other { void go() { mop_sync(); } };
                        template <int N> class Stage final : Base<N> {
                          public:
                            Stage() : a{1}, b(2) { tensix_sync(); }
                            void go() const;
                        };
                        template <int N> void Stage<N>::go() const { MATH((math<char>())); PACK((pack())); }
                        }""")
                .options("{include_dirs: inc}");

        assertThat(kernels.sites(ActorRole.MATH))
                .containsExactly("stage.inl:Stage:tensix_sync", "stage.inl:math:mop_sync");
        assertThat(kernels.scan(ActorRole.MATH).missing()).containsExactly("gone.h");
        assertThat(kernels.scan(ActorRole.MATH).files()).containsOnlyKeys("k.cpp", "inc/lib/stage.inl");
    }

    @Test
    void overloadsAreToldApartByTheirNumberOfArguments() {
        Kernels kernels = Kernels.of("""
                void f(int a) { mop_sync(); }
                void f(void) { tensix_sync(); }
                void g(int a, int b = 0);
                void g(int a, int b) { cfg_write(); }
                void g(char a) {}
                void kernel_main() { f(); g(1); }""");

        assertThat(kernels.sites(ActorRole.MATH)).containsExactly("k.cpp:f:tensix_sync", "k.cpp:g:cfg_write");
    }

    @Test
    void lastCallInsideASiteIsNoSecondSite() {
        Kernels kernels = Kernels.of("""
                void llk_wait_tiles() { mop_sync(); if (a) { tensix_sync(); } else while (semaphore_read(0)); }
                void cb_wait_front() { UNPACK((llk_wait_tiles())); MATH((work())); }
                void kernel_main() { cb_wait_front(); }""");

        assertThat(kernels.sites(ActorRole.UNPACK)).containsExactly("k.cpp:llk_wait_tiles:mop_sync", "cb_wait_front");
    }

    @Test
    void eachArchitecturesCopyOfAHeaderIsScanned() {
        String header = "void f() { mop_sync(); }";
        Kernels kernels = Kernels.of("#include \"a.h\"\nvoid kernel_main() { f(); }")
                .with("llk_wormhole_b0/lib/a.h", header)
                .with("llk_blackhole/lib/a.h", header)
                .with("shadowed/a.h", header)
                .options("{include_dirs: [llk_wormhole_b0/lib, shadowed, llk_blackhole/lib]}");

        assertThat(kernels.sites(ActorRole.MATH))
                .containsExactly("llk_wormhole_b0.a.h:f:mop_sync", "llk_blackhole.a.h:f:mop_sync");
    }

    @Test
    void headersThatComeBeforeTheKernelAreRefused() {
        Kernels kernels = Kernels.of("#include \"ckernel.h\"\nvoid kernel_main() { f(); tensix_sync(); }")
                .with("ckernel.h", "void f() { mop_sync(); } void tensix_sync() { store_blocking(); work(); }");

        assertThat(kernels.sites(ActorRole.MATH)).containsExactly("tensix_sync");
        assertThat(kernels.refusals(ActorRole.MATH))
                .singleElement()
                .asString()
                .contains("ckernel.h:f:mop_sync", "before the kernel");
    }

    @Test
    void jobKeepsDropsAddsAndNamesItsOwnCalls() {
        Kernels kernels = Kernels.body(
                        "cb_wait_front(0);\ncb_pop_front(0);\ncb_pop_front(1);\nfabric_flush();\ncfg[1] =\n 2;")
                .options("""
                        {vocabulary: {"fabric_*": dataflow}, sites: {keep: ["cb_*", "Writer:*:fabric_flush"],
                          drop: "cb_pop_front:2", add: {actor: writer, file: k.cpp, line: 7}}}""");

        assertThat(kernels.scan(ActorRole.WRITER).site(Site.START)).isEmpty();
        assertThat(kernels.sites(ActorRole.WRITER))
                .containsExactly("cb_wait_front", "cb_pop_front", "fabric_flush", "line7");
    }

    @Test
    void sitesSurviveJson() {
        ActorSites actor =
                Kernels.body("if (a) mop_sync(); return mailbox_read(0);").scan(ActorRole.MATH);
        SiteOptions options = new Kernels()
                .options("{fillers: all, vocabulary: [f], sites: {add: {file: a, line: 1}}}")
                .options();

        assertThat(Json.read(Json.text(actor), ActorSites.class)).isEqualTo(actor);
        assertThat(Json.read(Json.text(options), SiteOptions.class)).isEqualTo(options);
    }

    @Test
    void fillersGoOnlyToRolesThatCanIssueThem() {
        SiteOptions options = new Kernels()
                .options("{fillers: [sfpnop, unpacr1, {name: dma, tensix: TT_OP_DMANOP}]}")
                .options();

        assertThat(options.fillersFor(ActorRole.UNPACK)).map(Filler::name).containsExactly("unpacr1", "dma");
        assertThat(options.fillersFor(ActorRole.READER)).containsExactly(Filler.RISC_NOP);
    }

    @Test
    void mistakesAreNamed() {
        var mistakes = Map.of(
                "{fillers: [nope]}", "no filler called nope",
                "{fillers: [{name: a, risc: 'nop; nop'}]}", "one RISC-V instruction",
                "{fillers: [{name: a, tensix: 1, roles: reader}]}", "only be compute threads",
                "{vocabulary: ['f()']}", "names no call",
                "{sites: {keep: cb_wiat_front}}", "cb_wiat_front matches no site",
                "{sites: {add: {file: k.cpp, line: 9}}}", "k.cpp:9 holds no statement");

        mistakes.forEach((yaml, message) -> assertThatThrownBy(
                        () -> Kernels.body("").options(yaml).scan(ActorRole.MATH))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message));
        assertThatThrownBy(() -> new Kernels().scan(ActorRole.MATH)).hasMessageContaining("k.cpp, is not in the tree");
    }
}
