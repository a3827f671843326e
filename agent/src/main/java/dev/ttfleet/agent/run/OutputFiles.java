package dev.ttfleet.agent.run;

import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Hashes the output files of a unit's runs, and chooses the texts that its result carries. */
final class OutputFiles {
    /** A larger file is only hashed. */
    static final int MAX_TEXT = 256 << 10;

    /** The characters of text in one result. */
    static final int RESULT_BUDGET = 1 << 20;

    private static final int MAX_IN_MEMORY = 16 << 20;

    private final Map<String, String> places;
    private final Map<String, String> texts = new HashMap<>();
    private long held;

    /** {@code places} gives a name for each folder whose path differs from board to board, and so must not count. */
    OutputFiles(Map<Path, String> places) {
        this.places = new TreeMap<>(Comparator.<String>reverseOrder());
        places.forEach((path, name) -> this.places.put(
                new String(path.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1), name));
    }

    Map<String, Run.Output> hash(Map<String, Path> files) throws IOException {
        var outputs = new HashMap<String, Run.Output>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            outputs.put(file.getKey(), new Run.Output(hash(file.getValue()), null));
        }
        return outputs;
    }

    private String hash(Path file) throws IOException {
        if (Files.size(file) > MAX_IN_MEMORY) {
            try (var in = new DigestInputStream(Files.newInputStream(file), Sha256.digest())) {
                in.transferTo(OutputStream.nullOutputStream());
                return HexFormat.of().formatHex(in.getMessageDigest().digest());
            }
        }
        String raw = Files.readString(file, StandardCharsets.ISO_8859_1);
        for (Map.Entry<String, String> place : places.entrySet()) {
            raw = raw.replace(place.getKey(), place.getValue());
        }
        byte[] content = raw.getBytes(StandardCharsets.ISO_8859_1);
        String hash = Sha256.hex(content);
        if (content.length <= MAX_TEXT && held < MAX_IN_MEMORY && raw.indexOf('\0') < 0 && !texts.containsKey(hash)) {
            held += content.length;
            text(content).ifPresent(text -> texts.put(hash, text));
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
    List<Run> withTexts(List<Run> runs) {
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
            String text = texts.get(hash);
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
