package dev.ttfleet.coordinator.sweep.patch;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.ttfleet.common.work.Edit;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Edits as a unified diff that {@code git apply} takes, in the files' own encoding and line ends. */
public final class Diffs {
    private static final int CONTEXT = 3;

    private Diffs() {}

    public static byte[] of(List<Edit> edits, Function<String, byte[]> originals) {
        var patch = new ByteArrayOutputStream();
        for (Edit edit : edits) {
            byte[] original = originals.apply(edit.path());
            List<String> before = lines(original);
            var changes = DiffUtils.diff(before, lines(edit.applyTo(original)));
            if (!changes.getDeltas().isEmpty()) {
                String end = edit.path().contains(" ") ? "\t\n" : "\n";
                patch.writeBytes(
                        ("--- a/" + edit.path() + end + "+++ b/" + edit.path() + end).getBytes(StandardCharsets.UTF_8));
                UnifiedDiffUtils.generateUnifiedDiff("a", "b", before, changes, CONTEXT).stream()
                        .skip(2)
                        .map(it -> it.startsWith("@@")
                                ? it + "\n"
                                : it.endsWith("\n") ? it : it + "\n\\ No newline at end of file\n")
                        .forEach(it -> patch.writeBytes(it.getBytes(StandardCharsets.ISO_8859_1)));
            }
        }
        return patch.toByteArray();
    }

    /** Each with its end, and one character for each byte. */
    static List<String> lines(byte[] content) {
        return Pattern.compile("(?<=\n)")
                .splitAsStream(new String(content, StandardCharsets.ISO_8859_1))
                .filter(it -> !it.isEmpty())
                .toList();
    }
}
