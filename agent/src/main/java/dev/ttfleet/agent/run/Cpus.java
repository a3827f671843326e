package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.common.work.Products;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the CPU that a pinned run gets, among those that the agent may use. Any thread may call. */
final class Cpus {
    private static final String ALLOWED = "Cpus_allowed_list:";

    /** For each board, an index into the allowed CPUs. Boards start on different ones. */
    private final Map<String, Integer> turns = new HashMap<>();

    synchronized Launch pin(Launch launch, Products.Cpu mode, String board, Log log) throws IOException {
        if (mode == Products.Cpu.ANY) {
            return launch;
        }
        List<Integer> allowed = allowed();
        int turn = (turns.getOrDefault(board, turns.size()) + (mode == Products.Cpu.ROTATE ? 1 : 0)) % allowed.size();
        turns.put(board, turn);
        log.note("pinned to CPU " + allowed.get(turn)
                + (allowed.size() == 1 ? ", the only one that the agent may use" : ""));
        var command = new ArrayList<>(List.of("taskset", "-c", allowed.get(turn).toString()));
        command.addAll(launch.command());
        return new Launch(command, launch.folder(), launch.environment(), launch.wrapped());
    }

    static List<Integer> allowed() throws IOException {
        String list = Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith(ALLOWED))
                .findFirst()
                .orElseThrow(() -> new IOException("the kernel does not say which CPUs the agent may use"));
        return Stream.of(list.substring(ALLOWED.length()).strip().split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }
}
