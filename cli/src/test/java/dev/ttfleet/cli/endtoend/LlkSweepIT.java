package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tt-llk example against a harness that, like the real one, has one fixed build folder on each host. */
@ExtendWith(SharedFleet.class)
class LlkSweepIT {
    private static final String SOURCE = """
            #include "llk_common.h"
            #ifdef LLK_TRISC_UNPACK
            void run_kernel(RUNTIME_PARAMETERS params) { _llk_unpack_A_<0>(1); }
            #endif
            #ifdef LLK_TRISC_MATH
            void run_kernel(RUNTIME_PARAMETERS params) { _llk_math_dest_section_done_<0>(); }
            #endif
            #ifdef LLK_TRISC_PACK
            void run_kernel(RUNTIME_PARAMETERS params) { _llk_pack_dest_section_done_<0>(); }
            #endif
            """;

    /** Stands in for pytest. The consumer sees only what the producer left, and fails on one delay in the header. */
    private static final String HARNESS = """
            #!/usr/bin/env bash
            source "$SIMULATED_HOST/device.sh"
            build=$SIMULATED_HOST/tt-llk-build
            [[ $CHIP_ARCH == wormhole ]] || misuse "CHIP_ARCH is '$CHIP_ARCH'"
            sources() { cat ../sources/*.cpp ../../tt_llk_wormhole_b0/llk_lib/llk_common.h; }
            if [[ $1 == --compile-producer ]]; then
              sources >"$build"
              echo "$TTFLEET_BOARD" >"$build.owner"
              exit
            fi
            open_device
            [[ $(<"$build.owner") == "$TTFLEET_BOARD" ]] || misuse "another unit replaced the binaries"
            elf=$(<"$build")
            [[ $elf == "$(sources)" ]] || misuse "the consumer ran binaries of other sources"
            if [[ $elf == *'defined(LLK_TRISC_UNPACK)'*'.rept 2'*'semaphore_post(0); TTFLEET_DELAY'* ]]; then
              echo "⨯ test_unary_datacopy[formats:Float16_b] Assert against golden failed"
              exit 1
            fi
            """;

    @TempDir
    Path folder;

    @Test
    void eachPointIsCompiledAfterItsEditsAndHasItsHostToItself(Fleet fleet) throws IOException {
        Repository llk = Repository.create(folder.resolve("tt-llk"))
                .write("tests/sources/eltwise_unary_datacopy_test.cpp", SOURCE)
                .write(
                        "tt_llk_wormhole_b0/llk_lib/llk_common.h",
                        "void _llk_unpack_A_(int) { semaphore_post(0); work(); }\n")
                .write("tests/python_tests/harness", HARNESS);
        llk.commit("Add a test");
        String job = Files.readString(Path.of("../examples/tt-llk.yaml"))
                .replace(
                        "https://github.com/tenstorrent/tt-llk.git",
                        llk.folder().toString())
                .replaceFirst("(?s)\nbuild:.*\ntest:", "\ntest:\n  runs: 3")
                .replace(": pytest ", ": ./harness ")
                .replace("counts: 0-100", "counts: 0-2");

        fleet.ttfleet("submit", Files.writeString(folder.resolve("job.yaml"), job))
                .exited(0);
        JsonNode report = fleet.report("last");

        Reports.assertComplete(report, 14, 3);
        assertThat(Reports.findings(report))
                .containsExactly("unpack llk_common.h:_llk_unpack_A_:semaphore_post mismatch [2]");
        assertThat(fleet.ttfleet("report", "last").out()).containsIgnoringCase("not verified");
    }
}
