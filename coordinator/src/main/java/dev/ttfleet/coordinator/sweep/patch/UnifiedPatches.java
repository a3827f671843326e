package dev.ttfleet.coordinator.sweep.patch;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.PatchFailedException;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Reads a user's patch as edits, and lays edits over each other. */
public final class UnifiedPatches {
    private UnifiedPatches() {}

    /**
     * A unified diff's changes to files that exist.
     *
     * @param files a file's content by its path from the tree's root
     * @param where the patch's place in the user's input, for errors
     */
    public static List<Edit> read(String text, Function<String, Optional<byte[]>> files, Value where) {
        // A mail from git format-patch ends with a signature that looks like a removed line.
        List<String> lines = text.replaceFirst("\\R-- \\R\\d\\S*\\s*$", "")
                .stripTrailing()
                .lines()
                .toList();
        int[] starts = IntStream.range(0, lines.size() - 2)
                .filter(at -> lines.get(at).startsWith("--- ")
                        && lines.get(at + 1).startsWith("+++ ")
                        && lines.get(at + 2).startsWith("@@"))
                .toArray();
        if (starts.length == 0) {
            throw where.refuse("is not a unified diff; make one with git diff");
        }
        var edits = new TreeMap<String, Edit>();
        for (int i = 0; i < starts.length; i++) {
            Edit edit =
                    edit(lines.subList(starts[i], i + 1 < starts.length ? starts[i + 1] : lines.size()), files, where);
            if (edits.put(edit.path(), edit) != null) {
                throw where.refuse("changes " + edit.path() + " twice; make one diff of all its changes");
            }
        }
        return List.copyOf(edits.values());
    }

    private static Edit edit(List<String> diff, Function<String, Optional<byte[]>> files, Value where) {
        if (diff.get(0).startsWith("--- /dev/null") || diff.get(1).startsWith("+++ /dev/null")) {
            throw where.refuse("adds or removes a file; a reduction can only change files");
        }
        String path = diff.get(1).substring(4).replaceFirst("\t.*", "").replaceFirst("^b/", "");
        if (Stream.of(path.split("/", -1)).anyMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."))) {
            throw where.refuse("changes " + path + ", which is no plain path from the tree's root");
        }
        byte[] content = files.apply(path)
                .orElseThrow(() -> where.refuse("changes " + path + ", and the source has no such file"));
        List<String> ended = Diffs.lines(content);
        List<String> before = ended.stream()
                .map(it -> new String(it.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8)
                        .replaceFirst("\\r?\\n\\z", ""))
                .toList();
        List<String> after;
        try {
            after = UnifiedDiffUtils.parseUnifiedDiff(diff).applyFuzzy(before, 0);
        } catch (PatchFailedException | IndexOutOfBoundsException | NumberFormatException e) {
            throw where.refuse("does not apply to " + path
                    + " as it was swept; make it against that commit, without the hooks of an export");
        }
        String ending = !ended.isEmpty() && ended.get(0).endsWith("\r\n") ? "\r\n" : "\n";

        var splices = new ArrayList<Edit.Splice>();
        for (AbstractDelta<String> delta : DiffUtils.diff(before, after).getDeltas()) {
            int first = delta.getSource().getPosition();
            boolean afterUnendedLine = first > 0 && !ended.get(first - 1).endsWith("\n");
            String lines =
                    delta.getTarget().getLines().stream().map(it -> it + ending).collect(Collectors.joining());
            splices.add(new Edit.Splice(
                    bytes(ended.subList(0, first)),
                    bytes(ended.subList(first, first + delta.getSource().size())),
                    afterUnendedLine ? ending + lines : lines));
        }
        return new Edit(path, DigestUtils.sha256Hex(content), splices);
    }

    private static int bytes(List<String> lines) {
        return lines.stream().mapToInt(String::length).sum();
    }

    /** Edits of the same original files as one edit for each file; empty if two of them change the same text. */
    public static Optional<List<Edit>> combine(List<Edit> edits) {
        var combined = new ArrayList<Edit>();
        for (List<Edit> ofFile : edits.stream()
                .collect(Collectors.groupingBy(Edit::path, TreeMap::new, Collectors.toList()))
                .values()) {
            List<Edit.Splice> splices = ofFile.stream()
                    .flatMap(it -> it.splices().stream())
                    .sorted(Comparator.comparingInt(Edit.Splice::offset).thenComparing(it -> it.length() > 0))
                    .toList();
            for (int i = 1; i < splices.size(); i++) {
                if (splices.get(i).offset()
                        < splices.get(i - 1).offset() + splices.get(i - 1).length()) {
                    return Optional.empty();
                }
            }
            combined.add(new Edit(ofFile.get(0).path(), ofFile.get(0).original(), splices));
        }
        return Optional.of(combined);
    }
}
