package dev.ttfleet.coordinator.sweep.patch;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Writes edits as a patch that {@code git apply} and {@code patch -p1} take. */
public final class Diffs {
    private static final int CONTEXT = 3;

    private Diffs() {}

    /**
     * Empty if the edits change nothing.
     *
     * @param files a file's content by its path from the tree's root
     */
    public static String of(List<Edit> edits, Function<String, Optional<byte[]>> files) {
        var patch = new StringBuilder();
        for (Edit edit : edits) {
            byte[] original = files.apply(edit.path())
                    .filter(it -> Sha256.hex(it).equals(edit.original()))
                    .orElseThrow(
                            () -> new BadInputException(edit.path() + " has changed since the sweep; sweep it again"));
            List<String> before = Lines.text(original);
            List<String> lines = UnifiedDiffUtils.generateUnifiedDiff(
                    "a/" + edit.path(),
                    "b/" + edit.path(),
                    before,
                    DiffUtils.diff(before, Lines.text(edit.applyTo(original))),
                    CONTEXT);
            for (int number = 0; number < lines.size(); number++) {
                String line = lines.get(number);
                boolean header = number < 2 || line.startsWith("@@");
                patch.append(line)
                        .append(header ? "\n" : line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
            }
        }
        return patch.toString();
    }
}
