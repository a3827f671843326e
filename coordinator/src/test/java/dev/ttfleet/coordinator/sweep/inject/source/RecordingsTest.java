package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingsTest {
    private static final String HELPERS = """
            void stall() { TTI_STALLWAIT(1, 2); }
            void outer() { stall(); }
            void begin() { lltt::record(0, 2); TTI_NOP; }
            template <class F> void keep(F body) { load_replay_buf(0, 1, body); }
            #define BEGIN(n) TT_REPLAY(0, n, 0, 1)
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load_replay_buf(0, 1, [] { TTI_STALLWAIT(1, 2); });",
                "load_replay_buf<0, 1>([] { outer(); });",
                "stall(); load_replay_buf(0, 1, outer);",
                "auto body = [] { TTI_STALLWAIT(1, 2); }; load_replay_buf(0, 1, body);",
                "keep([] { TTI_STALLWAIT(1, 2); });",
                "lltt::record(0, 2); TTI_NOP; TTI_STALLWAIT(1, 2);",
                "lltt::record(0, 2); if (a) TTI_NOP; TTI_NOP; TTI_STALLWAIT(1, 2);",
                "lltt::record<lltt::Exec>(0, length); for (;;) outer();",
                "if (a) { lltt::record(0, length); } TTI_STALLWAIT(1, 2);",
                "TTI_REPLAY(0, 1, 0, 1); TTI_STALLWAIT(1, 2);",
                "begin(); TTI_STALLWAIT(1, 2);",
                "BEGIN(1); TTI_STALLWAIT(1, 2);",
            })
    void nothingThatIsRecordedIsHooked(String body) {
        Kernels kernels = Kernels.of(HELPERS + "void kernel_main() { mop_sync(); " + body + " }");

        assertThat(kernels.sites(ActorRole.PACK)).containsExactly("mop_sync");
        assertThat(kernels.refusals(ActorRole.PACK))
                .singleElement()
                .asString()
                .contains("TTI_STALLWAIT", "replay recording");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load_replay_buf(0, 1, [] { TTI_NOP; });",
                "constexpr std::uint32_t length = 2; lltt::record(0, length); TTI_NOP; TTI_MOVD2B(1);",
                "lltt::record(0, n); work(); lltt::replay(0, n);",
                "TTI_REPLAY(0, 1, 0, 0);",
            })
    void codeAfterARecordingIsHooked(String body) {
        assertThat(Kernels.body(body + " TTI_STALLWAIT(1, 2);").sites(ActorRole.PACK))
                .containsExactly("TTI_STALLWAIT");
    }

    @Test
    void addingByLineIsRefusedToo() {
        Kernels kernels = Kernels.body("lltt::record(0, 1);\nTTI_NOP;")
                .options("{sites: {add: [{file: k.cpp, line: 2}, {file: k.cpp, line: 3}]}}");

        assertThat(kernels.sites(ActorRole.PACK)).isEmpty();
        assertThat(kernels.refusals(ActorRole.PACK))
                .containsExactly("line2 inside a replay recording", "line3 inside a replay recording");
    }
}
