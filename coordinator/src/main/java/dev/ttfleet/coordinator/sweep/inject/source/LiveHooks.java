package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Hooks that read their counts from L1. An idle one runs three instructions; any other counts its pass, and calls into one run of fillers that all of its kernel's
 * hooks share. The count is masked, so a word that nobody has written cannot make a wild jump.
 */
public final class LiveHooks {
    /** An Ethernet core has other things at the table's address. */
    private static final String ON_A_WORKER =
            " && (defined(COMPILE_FOR_BRISC) || defined(COMPILE_FOR_NCRISC) || defined(COMPILE_FOR_TRISC))";

    private static final String HOOK = """
    lui t2, %%hi(WORD)
    lw t1, %%lo(WORD)(t2)
            beqz t1, .Lidle%=
    lui t0, 1
    add t0, t0, t1
    ori t0, t0, RAN
    sw t0, %%lo(WORD)(t2)
    andi t1, t1, CAPACITY
    beqz t1, .Lidle%=
    jal t0, .LNAME
    .Lidle%=:
    .ifndef .LNAME
    .pushsection .text.ttfleet, \\"ax\\", @progbits
    .option push
    .option norelax
    .balign 4
    .LNAME_first:
    .rept CAPACITY + 1
    FILLER
    .endr
    .LNAME_end:
    jr t0
    .LNAME:
            BYTES
    lla t2, .LNAME_end
    sub t2, t2, t1
    jr t2
    .option pop
    .popsection
    .endif
    """;

    /** Turns the count into bytes for a job's own assembly, whose length only the assembler knows. */
    private static final String BYTES_OF_ANY_FILLER = """
    lla t2, .LNAME_end
    lla t3, .LNAME_first
    sub t2, t2, t3
    srli t2, t2, BITS
    mul t1, t1, t2""";

    private LiveHooks() {}

    /** {@code hooks} are the table's, in its order. */
    public static List<Edit> edits(HookTable table, List<Delay> hooks) {
        var placed = new ArrayList<Hooks.Hook>();
        for (Delay hook : hooks) {
            long word = table.address() + 4L * placed.size();
            placed.add(new Hooks.Hook(
                    hook.actor(),
                    hook.site(),
                    hook.placement(),
                    statement(table, word, Objects.requireNonNull(hook.filler())),
                    null,
                    ON_A_WORKER));
        }
        return Hooks.place(placed);
    }

    private static String statement(HookTable table, long word, Filler filler) {
        boolean oneWord = filler.tensix() || Filler.BUILT_IN.contains(filler);
        // Blackhole may have the word in its data cache.
        String text = ((table.arch().equals("blackhole") ? "fence\n" : "") + HOOK)
                .replace("BYTES", oneWord ? "slli t1, t1, 2" : BYTES_OF_ANY_FILLER)
                .replace("BITS", Integer.toString(Integer.bitCount(table.capacity())))
                .replace("\n", "\\n")
                .replace("WORD", Long.toString(word))
                .replace("RAN", Integer.toString(HookTable.RAN))
                .replace("CAPACITY", Integer.toString(table.capacity()))
                .replace(
                        "NAME",
                        "ttfleet_" + DigestUtils.sha256Hex(filler.code()).substring(0, 8))
                .replace(
                        "FILLER", filler.tensix() ? ".ttinsn %0" : filler.code().replace("%", "%%"));
        return Hooks.ASM + text + "\" :: " + (filler.tensix() ? "\"i\"(" + filler.code() + ")" : "")
                + " : \"t0\", \"t1\", \"t2\"" + (oneWord ? "" : ", \"t3\"") + ");";
    }
}
