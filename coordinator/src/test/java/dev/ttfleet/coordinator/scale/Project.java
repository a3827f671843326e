package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A git repository with hooked kernels and a long history, and job files for it. */
final class Project {
    static final int POSITIONS = 50;

    private final Path repository;
    private final List<String> commits;

    Project(Path folder, int length) throws IOException, InterruptedException {
        repository = folder.resolve("project.git");
        Files.createDirectory(repository);
        git("", "init", "--bare", "--quiet");
        git("", "symbolic-ref", "HEAD", "refs/heads/main");
        var history = new StringBuilder();
        for (int number = 0; number <= length; number++) {
            history.append("commit refs/heads/main\ncommitter A <a@example.invalid> ")
                    .append(1_700_000_000 + number)
                    .append(" +0000\n")
                    .append(data("Change " + number))
                    .append(file("version", String.valueOf(number)));
            if (number == 0) {
                history.append(file("compute.cpp", "#define NOP_COUNT 0\n#define NOP_THREAD 0\n#define NOP_POS 0\n"))
                        .append(file("reader.cpp", "#define R_NOP_COUNT 0\n#define R_NOP_POS 0\n"))
                        .append(file("writer.cpp", "#define W_NOP_COUNT 0\n#define W_NOP_POS 0\n"));
            }
        }
        git(history.toString(), "fast-import", "--quiet");
        commits = git("", "rev-list", "--reverse", "main").lines().toList();
    }

    String culprit() {
        return commits.get(commits.size() * 5 / 7);
    }

    Set<String> badCommits() {
        return new HashSet<>(commits.subList(commits.indexOf(culprit()), commits.size()));
    }

    /** Submits a sweep of five actors with ten positions each. */
    String sweep(Server user, long points, String boards) throws IOException {
        return submit(user, """
                kind: sweep
                source: {repo: '%s', ref: main}
                build: {command: ./build_metal.sh}
                test: {command: 'pytest "tests/ttnn/unit_tests/operations/test_untilize.py::test_wide[131072]"'}
                boards: {%s}
                sweep:
                  counts: 1-%d
                  hooks: manual
                  actors:
                    unpack: {file: compute.cpp, positions: ALL}
                    math: {file: compute.cpp, positions: ALL}
                    pack: {file: compute.cpp, positions: ALL}
                    reader: {file: reader.cpp, positions: ALL}
                    writer: {file: writer.cpp, positions: ALL}
                """.replace("ALL", "[p0, p1, p2, p3, p4, p5, p6, p7, p8, p9]")
                .formatted(repository, boards, points / POSITIONS));
    }

    /** Submits a bisect from the commit with this number to the last. */
    String bisect(Server user, int good) throws IOException {
        return submit(user, """
                kind: bisect
                source: {repo: '%s'}
                build: {command: ./build_metal.sh}
                test: {command: %s}
                boards: {arch: wormhole}
                bisect: {good: '%s', bad: main}
                """.formatted(repository, Evidence.BISECTED, commits.get(good)));
    }

    private static String submit(Server user, String file) throws IOException {
        return user.post("/api/v1/jobs", file.getBytes(StandardCharsets.UTF_8), "application/yaml", JobStatus.class)
                .id();
    }

    private static String file(String path, String content) {
        return "M 100644 inline " + path + "\n" + data(content);
    }

    private static String data(String text) {
        return "data " + text.length() + "\n" + text + "\n";
    }

    private String git(String input, String... arguments) throws IOException, InterruptedException {
        Process git = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(repository.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream in = git.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (git.waitFor() != 0) {
            throw new IOException("git " + arguments[0] + " failed");
        }
        return output;
    }
}
