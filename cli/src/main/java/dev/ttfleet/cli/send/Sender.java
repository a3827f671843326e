package dev.ttfleet.cli.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Uploads commits, with those of their checked-out submodules. It asks first, and sends only what the fleet lacks. */
final class Sender {
    private static final String ROUTE = "/api/v1/uploads";
    private static final int FIRST_OFFER = 256;

    private final Server server;
    private final Consumer<String> notes;

    Sender(Server server, Consumer<String> notes) {
        // The coordinator's first clone of a large repository takes many minutes.
        this.server = server.withPatience(Duration.ZERO);
        this.notes = notes;
    }

    void send(LocalRepository repository, String address, Set<String> commits) throws IOException {
        send(repository, address, commits, "");
    }

    private void send(LocalRepository repository, String address, Set<String> commits, String place)
            throws IOException {
        Set<String> range = range(repository, address, commits);
        // A path may hold a carriage return.
        List<String> objects = Pattern.compile("\n")
                .splitAsStream(repository.given(range, "\n").text("rev-list", "--objects", "--stdin"))
                .filter(line -> !line.isEmpty())
                .toList();
        Set<String> offered = objects.stream().map(Sender::idOf).collect(Collectors.toCollection(LinkedHashSet::new));
        Set<String> missing = missing(address, List.copyOf(offered));
        Path boundary = repository.gitPath("shallow");
        List<String> shallow = Files.exists(boundary)
                ? Files.readAllLines(boundary).stream()
                        .filter(offered::contains)
                        .toList()
                : List.of();
        Path pack = pack(
                repository,
                objects.stream().filter(line -> missing.contains(idOf(line))).toList());
        server.upload(
                ROUTE + "?repo=" + Server.encode(address) + "&commits=" + String.join(",", commits) + "&shallow="
                        + String.join(",", shallow) + place,
                pack,
                JsonNode.class);
        sendSubmodules(repository, address, commits);
    }

    private void sendSubmodules(LocalRepository repository, String address, Set<String> commits) throws IOException {
        var pinned = new TreeMap<String, Set<String>>();
        for (String commit : commits) {
            for (Map.Entry<String, String> pin : repository.pins(commit).entrySet()) {
                Optional<LocalRepository> submodule = repository.submodule(pin.getKey());
                if (submodule.isPresent()
                        && submodule.get().commit(pin.getValue()).isPresent()) {
                    pinned.computeIfAbsent(pin.getKey(), unused -> new TreeSet<>())
                            .add(pin.getValue());
                }
            }
        }
        for (Map.Entry<String, Set<String>> pins : pinned.entrySet()) {
            LocalRepository submodule = repository.submodule(pins.getKey()).orElseThrow();
            send(
                    submodule,
                    submodule.address(),
                    pins.getValue(),
                    "&parent=" + Server.encode(address) + "&path=" + Server.encode(pins.getKey()));
        }
    }

    /** Arguments of {@code git rev-list} that take in all that the mirror may lack, and little else. */
    private Set<String> range(LocalRepository repository, String address, Set<String> commits) throws IOException {
        var range = new LinkedHashSet<>(commits);

        var ends = new ArrayList<String>();
        for (String end : offer(address, List.of()).shallow()) {
            if (repository.commit(end + "^").isPresent()) {
                ends.add(end);
            }
        }
        if (!ends.isEmpty()) {
            // An earlier upload was shallow and this one can fill it in, so having a commit says nothing of its
            // history.
            range.addAll(ends);
            return range;
        }
        var asked = new HashSet<String>();
        for (int count = FIRST_OFFER; ; count = Math.min(count * 8, 1 << 27)) {
            List<String> next = repository
                    .given(range, "\n")
                    .text("rev-list", "--max-count=" + (asked.size() + count), "--stdin")
                    .lines()
                    .filter(asked::add)
                    .toList();
            if (next.isEmpty()) {
                return range;
            }
            Set<String> missing = missing(address, next);
            next.stream().filter(commit -> !missing.contains(commit)).forEach(commit -> range.add("^" + commit));
        }
    }

    private Set<String> missing(String address, List<String> ids) throws IOException {
        var missing = new HashSet<String>();
        for (int from = 0; from < ids.size(); from += Upload.MAX_OFFERED) {
            missing.addAll(offer(address, ids.subList(from, Math.min(ids.size(), from + Upload.MAX_OFFERED)))
                    .missing());
        }
        return missing;
    }

    private Upload.Lack offer(String address, List<String> ids) throws IOException {
        return server.post(
                ROUTE + "/offer?repo=" + Server.encode(address),
                String.join("\n", ids).getBytes(StandardCharsets.UTF_8),
                "text/plain",
                Upload.Lack.class);
    }

    /** An empty file for no objects. */
    private Path pack(LocalRepository repository, List<String> objects) throws IOException {
        if (objects.isEmpty()) {
            return Files.createTempFile(repository.scratch(), "empty", ".pack");
        }
        Path stem = repository.scratch().resolve("sent");
        String hash = repository
                .given(objects, "\n")
                .text("-c", "pack.packSizeLimit=0", "pack-objects", "--quiet", "--delta-base-offset", stem.toString());
        Path pack = Path.of(stem + "-" + hash + ".pack");
        long size = Files.size(pack);
        if (size > Upload.MAX_PACK_BYTES) {
            throw new BadInputException("what the fleet lacks of " + repository.root()
                    + " is larger than the limit of 4 GiB; is a build folder missing from .gitignore?");
        }
        notes.accept("Sending " + Nouns.count(objects.size(), "object") + " of " + repository.root() + " ("
                + (size + 1023) / 1024 + " KiB).");
        return pack;
    }

    /** A line of {@code git rev-list --objects} may go on with a path. */
    private static String idOf(String line) {
        return line.contains(" ") ? line.substring(0, line.indexOf(' ')) : line;
    }
}
