package dev.ttfleet.agent.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.common.work.LogPattern;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranscriptTest {
    private static final Log NOWHERE = new Log() {
        @Override
        public void line(String text) {}

        @Override
        public void close() {}
    };

    private static Judgement judge(LogPatterns patterns, int code, String output) {
        var transcript = new Transcript(patterns, Trial.Dispatch.SLOW, 1, false);
        Stream.of(output.split("~", -1)).forEach(line -> transcript.line(line, NOWHERE));
        return transcript.judge(new Ending(code, Duration.ZERO, null)).get(0);
    }

    /** A tilde ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            PASS # 0 # Timeout detected~AssertionError: 0.9
            PASS # 0 # 1 passed, 3 SKIPPED~SKIP the slow path
            SKIP # 125 # anything
            ERROR # 1 # RuntimeError: TT_FATAL @ x.cpp:1: shape
            ERROR # 2 # not pytest
            ERROR # 139 # Segmentation fault
            ERROR # 1 # LLK ASSERT HIT test_x
            MISMATCH # 1 # AssertionError: 0.9871
            MISMATCH # 1 # Max ATOL Delta: 0.5, Max RTOL Delta: 2
            MISMATCH # 1 # ⨯ test_x[a] differs
            NAN # 1 # AssertionError: Max ATOL Delta: nan, Max RTOL Delta: nan
            MISMATCH # 1 # AssertionError: Max ATOL Delta: 99.0, Max RTOL Delta: inf, PCC: 0.99
            MISMATCH # 1 # info | Max ATOL Delta: 0.0, Max RTOL Delta: nan~AssertionError: 0.5
            NAN # 1 # AssertionError: Tensor-likes are not close!~Greatest absolute difference: nan at index (0,)
            NAN # 1 # One tensor is all nan, the other is not.~AssertionError: 0.0
            HANG # 1 # | critical | TT_THROW: Device 0: Timeout (5000 ms) waiting for physical cores to finish: 14-3.
            HANG # 1 # Device 0: Timeout (10000 ms) waiting for physical cores to finish: 14-3.
            HANG # 1 # TIMEOUT: device timeout in fetch queue wait, potential hang detected
            HANG # 1 # TENSIX TIMED OUT test_x Timeout reached: waited 2 seconds for Math
            HANG # 1 # Timeout (5000 ms) waiting for physical cores to finish~init: failed to initialize FW!
            BOARD_FAULT # 1 # Timeout (10000 ms) waiting for physical cores to finish~init: failed to initialize FW!
            BOARD_FAULT # 134 # Read 0xffffffff over PCIe ID 0: the board should be reset.
            BOARD_FAULT # 1 # NOC0 is hung on PCIe device ID 0.
            COMPILE_ERROR # 1 # trisc1 compile failure -- cmd: g++
            COMPILE_ERROR # 1 # ncrisc build failed. Log: x
            COMPILE_ERROR # 1 # Program size (71000) too large for kernel config buffer (70656)
            COMPILE_ERROR # 1 # ⨯ test_x Error type: RuntimeError~Command's stderr:
            SKIP # 1 # TT_THROW: Trace not supported for slow dispatch
            COMPILE_ERROR # 1 # /x/ncrisc.elf: phdr[0] [ffc00000,+20644) overflows limit of 16384 bytes, reduce the code size
            COMPILE_ERROR # 1 # TT_FATAL: Kernel file a/b.cpp doesn't exist!
            SKIP          # 1 # all_gather op is only supported for Fast Dispatch
            SKIP          # 1 # Using sub device managers is unsupported with slow dispatch
            SKIP          # 1 # SLOW_DISPATCH is not supported
            SKIP          # 1 # [812] ERROR: UnsupportedFunctionality: tensix_sfpload: instr_mod0=10
            SKIP          # 134 # AssertionError: expected, and caught~[812] ERROR: UntestedFunctionality: tensix_pacr
            SKIP          # 1 # [812] ERROR: AssertionFailure: rv32_step: pc
            ERROR         # 1 # AssertionError: expected, and caught~[812] ERROR: UndefinedBehavior: tensix_unpacr: bank
            ERROR         # 1 # [812] ERROR: UnpredictableValueUsed: tensix_sfpmad
            HOST_FAULT    # 1 # [0] ERROR: ConfigurationError: libttsim_init: x
            HOST_FAULT    # 1 # Insufficient number of hugepages available, expected 2~AssertionError
            HOST_FAULT    # 1 # Invalid BDF identifier in TT_VISIBLE_DEVICES: 0000:01:00.0
            HOST_FAULT    # 1 # Running UMD requires KMD version 1.34.0 or newer.
            HOST_FAULT    # 1 # Running Metal on Blackhole requires FW >= 80.18.0.0
            HOST_FAULT # 1 # sfpi not found at /a or /b
            HOST_FAULT # 1 # OSError: AF_UNIX path too long
            HOST_FAULT # 1 # TT_FATAL: Root Directory is not set.
            HOST_FAULT # 1 # Custom fabric mesh graph descriptor path must be specified for CUSTOM cluster type
            HOST_FAULT # 1 # brisc build failed. Log: No space left on device
            HOST_FAULT # 1 # No chips detected in the cluster
            HOST_FAULT # 1 # RuntimeError: Failed to map hugepage 0
            MISMATCH # 1 # warning | init_hugepage: binding to a node failed~AssertionError: 0.9
            ERROR # 139 # init_hugepage: bind_area_to_memory_nodeset() failed (ch: 0). Hugepage allocation is not on NumaNode
            MISMATCH # 1 # | warning  | UMD | Mapping a hugepage failed: Cannot allocate memory~AssertionError: 0.9
            HOST_FAULT # 1 # | warning  | UMD | Mapping a hugepage failed: Cannot allocate memory~RuntimeError: open
            HOST_FAULT # 127 # pytest: command not found
            HOST_FAULT # 137 # Killed
            HOST_FAULT # 5 # ==== test session starts ====
            BOARD_FAULT   # 1 # RuntimeError: Timeout waiting for Ethernet core service remote IO request.
            BOARD_FAULT   # 1 # Timed out after waiting 1000 ms for device ARC to respond
            BOARD_FAULT   # 1 # | critical | Timed out waiting for ETH heartbeat on device
            BOARD_FAULT   # 1 # DRAM training for channel 2 timed out
            BOARD_FAULT   # 1 # Fabric Router Sync: Timeout after 10000 ms on Device 0
            MISMATCH      # 1 # Read unexpected run_mailbox value: 0x40~but failed to complete an early exit.~AssertionError: 0.9
            MISMATCH      # 1 # Timeout (10000 ms) waiting for physical cores to finish~failed to complete an early exit~AssertionError
            MISMATCH      # 1 # | warning  | UMD | ETH training timed out after 900 ms. Continuing for UBB board.~AssertionError
            MISMATCH      # 1 # | error    | UMD | ETH training timed out after 900 ms~AssertionError
            NAN           # 1 # AssertionError: PCC comparison failed. Calculated: pcc=nan (invalid value).
            SKIP          # 0 # [  PASSED  ] 0 tests.~[  SKIPPED ] 1 test, listed below:
            PASS          # 0 # [  PASSED  ] 0 tests.~[  PASSED  ] 10 tests.
            SKIP          # 0 # No tests were found!!!
            SKIP          # 0 # `1/1 Test #1: a ....***Skipped   0.00 sec~100% tests passed, 0 tests failed out of 1`
            PASS          # 0 # `1/2 Test #1: a ....***Skipped   0.00 sec~2/2 Test #2: b ....   Passed    0.01 sec`
            SKIP          # 0 # Total Discovered Tests: 2~  Unsupported: 2 (100.00%)
            PASS          # 0 # Total Discovered Tests: 2~  Unsupported: 1 (50.00%)~  Passed     : 1 (50.00%)
            SKIP          # 0 # Ran 2 tests in 0.001s~~OK (skipped=2)
            PASS          # 0 # Ran 2 tests in 0.001s~~OK (skipped=1)
            INVALID # 0 # Command Queue initialized on Device 0
            MISMATCH # 1 # [EXPECTED_ERROR BEGIN]~Timeout detected~[EXPECTED_ERROR END]~AssertionError
            MISMATCH # 1 # `  File "t.py", line 1, in f~    check("Timeout detected")~AssertionError: 0.5`
            MISMATCH # 1 # == FAILURES ==~    raise X("Timeout detected")~>   f("trisc0 build failed")~E       assert 1 == 2
            HANG # 1 # == FAILURES ==~E       assert 0~-- Captured stdout call --~    Timeout detected
            """)
    void tellsOutcomesApart(String expected, int code, String output) {
        Judgement judgement = judge(new LogPatterns(List.of(), Map.of()), code, output);
        assertThat(
                        judgement.fault() != null
                                ? judgement.fault().name()
                                : judgement.run().verdict().name())
                .isEqualTo(expected);
        assertThat(judgement.wedged())
                .isEqualTo(expected.equals("HANG") || expected.equals("BOARD_FAULT") || code == 137);
    }

    @Test
    void aWarningAboutTheHostHidesNoCrashOnceTheBoardHasWorked() {
        var transcript = new Transcript(new LogPatterns(List.of(), Map.of()), Trial.Dispatch.SLOW, 1, true);
        transcript.line("| warning  | UMD | No hugepages found for channel 3", NOWHERE);
        Judgement crash = transcript.judge(new Ending(139, Duration.ZERO, null)).get(0);
        assertThat(crash.fault()).isNull();
        assertThat(crash.run().verdict()).isEqualTo(Verdict.ERROR);
    }

    @Test
    void unknownWordsAtOpenAreTheBoardsForNowAndTheEvidenceIsTheMessage() {
        Judgement judgement = judge(
                new LogPatterns(List.of(), Map.of()),
                1,
                "RuntimeError: TT_THROW @ a.cpp:1: tt::exception~info:~Link 3 is sulking~backtrace:~ --- tt::tt_metal::CreateDevice(int)");
        assertThat(judgement.provisional()).isTrue();
        assertThat(judge(
                                new LogPatterns(List.of(), Map.of()),
                                1,
                                "  File \"b.py\", line 3~    d = ttnn.open_device(0)~RuntimeError: new")
                        .provisional())
                .isTrue();
        assertThat(judgement.run().evidence()).endsWith("Link 3 is sulking");
    }

    @Test
    void aMetricIsReadFromTheWholeLine() {
        var patterns = new LogPatterns(List.of(), Map.of("rate", "rate: ([0-9.]+)"));
        String piece = "x".repeat(32 * 1024 - 8) + "rate: 12";
        assertThat(judge(patterns, 0, piece + "~34").run().metrics()).containsEntry("rate", 1234.0);
        assertThat(judge(patterns, 1, "rate: 1234~FAILED t.py::t - AssertionError: rate: 12...")
                        .run()
                        .metrics())
                .containsEntry("rate", 1234.0);
    }

    @Test
    void aJobsPatternsComeFirst() {
        var patterns = new LogPatterns(
                List.of(
                        new LogPattern(LogPattern.Meaning.HANG, "^AssertionError: stuck"),
                        new LogPattern(LogPattern.Meaning.SKIP, "SKIPPED")),
                Map.of());
        assertThat(judge(patterns, 1, "\u001b[31mAssertionError: stuck").run().verdict())
                .isEqualTo(Verdict.HANG);
        assertThat(judge(patterns, 0, "[  SKIPPED ]").run().verdict()).isEqualTo(Verdict.SKIP);
    }

    @Test
    void aMetricIsItsLastMatchIfThatIsANumber() {
        var patterns = new LogPatterns(List.of(), Map.of("rate", "rate:\\s*\\K\\S+"));
        assertThat(judge(patterns, 0, "rate: 1~rate: 2 rate: 1,234.5~done")
                        .run()
                        .metrics())
                .containsEntry("rate", 1234.5);
        assertThat(judge(patterns, 0, "rate: 1~rate: nan").run().metrics()).isEmpty();
    }

    @Test
    void silenceIsTheTestsHangOnceItsFixturesAreMadeOrWhereThatCannotBeTold() {
        var start = new PytestEvent("start", 1, 0, null, null, null, null, null, true, 0, 0, 0, Map.of(), null);
        var setUp = new PytestEvent("phase", 0, 1, "t", "setup", "passed", "", "", true, 0, 0, 0, Map.of(), null);
        assertThat(afterSilence(false, start).fault()).isEqualTo(Outcome.BOARD_FAULT);
        assertThat(List.of(afterSilence(false, start, setUp), afterSilence(true, start), afterSilence(false)))
                .allMatch(it -> it.fault() == null && it.run().verdict() == Verdict.HANG);
    }

    private static Judgement afterSilence(boolean boardWorked, PytestEvent... events) {
        var transcript = new Transcript(new LogPatterns(List.of(), Map.of()), Trial.Dispatch.SLOW, 1, boardWorked);
        Stream.of(events).forEach(transcript::event);
        transcript.doubtBoard();
        return transcript
                .judge(new Ending(null, Duration.ZERO, Duration.ofSeconds(5)))
                .get(0);
    }
}
