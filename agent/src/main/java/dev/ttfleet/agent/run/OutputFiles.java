package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Replacer;
import dev.ttfleet.common.work.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** Hashes the output files of a unit's runs, and chooses the texts that its result carries. */
final class OutputFiles {
    /** A larger file is only hashed. */
    static final int MAX_TEXT = 256 << 10;

    /** The characters of text in one result. */
    static final int RESULT_BUDGET = 1 << 20;

    /** The bytes of text that one unit keeps to choose from. */
    private static final int MAX_KEPT = 16 << 20;

    private final Map<Replacer.Rule, byte[]> names = new HashMap<>();
    private final Replacer places;
    private final Path texts;
    private long held;

    /**
     * Starts with no texts.
     *
     * @param places a name for each folder whose path differs from board to board, and so must not count
     * @param texts a folder to keep small files in, by their hashes, which the caller deletes
     */
    OutputFiles(Map<Path, String> places, Path texts) {
        places.forEach((path, name) -> names.put(
                Replacer.Rule.whole(path.toString().getBytes(StandardCharsets.UTF_8)),
                name.getBytes(StandardCharsets.UTF_8)));
        this.places = new Replacer(names.keySet());
        this.texts = texts;
    }

    Map<String, Run.Output> hash(Map<String, Path> files) throws IOException {
        var outputs = new HashMap<String, Run.Output>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            outputs.put(file.getKey(), new Run.Output(hash(file.getValue()), null));
        }
        return outputs;
    }

    private String hash(Path file) throws IOException {
        boolean keep = Files.size(file) <= MAX_TEXT && held < MAX_KEPT;
        var content = new ByteArrayOutputStream();
        var hashed =
                new DigestOutputStream(keep ? content : OutputStream.nullOutputStream(), DigestUtils.getSha256Digest());
        try (InputStream in = Files.newInputStream(file)) {
            places.copy(in, hashed, (rule, length) -> Objects.requireNonNull(names.get(rule)));
        }
        String hash = HexFormat.of().formatHex(hashed.getMessageDigest().digest());
        if (keep
                && !Files.exists(texts.resolve(hash))
                && text(content.toByteArray())
                        .filter(it -> it.indexOf('\0') < 0)
                        .isPresent()) {
            held += content.size();
            Files.write(Files.createDirectories(texts).resolve(hash), content.toByteArray());
        }
        return hash;
    }

    private static Optional<String> text(byte[] content) {
        try {
            return Optional.of(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(content))
                    .toString());
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }

    /** Adds each text where its hash first appears. Files that differ between the runs have first call on the budget. */
    List<Run> withTexts(List<Run> runs) throws IOException {
        var versions = new TreeMap<String, Set<String>>();
        runs.forEach(run -> run.outputs()
                .forEach((path, output) -> versions.computeIfAbsent(path, unused -> new LinkedHashSet<>())
                        .add(output.sha256())));
        var chosen = new HashMap<String, String>();
        int left = RESULT_BUDGET;
        for (String hash : versions.values().stream()
                .sorted(Comparator.comparing(hashes -> hashes.size() == 1))
                .flatMap(Set::stream)
                .distinct()
                .toList()) {
            String text = Files.exists(texts.resolve(hash)) ? Files.readString(texts.resolve(hash)) : null;
            if (text != null && text.length() <= left) {
                left -= text.length();
                chosen.put(hash, text);
            }
        }
        var told = new ArrayList<Run>();
        for (Run run : runs) {
            var outputs = new TreeMap<>(run.outputs());
            outputs.replaceAll((path, output) -> new Run.Output(output.sha256(), chosen.remove(output.sha256())));
            told.add(run.withProducts(outputs, run.tests()));
        }
        return told;
    }
}
