package dev.ttfleet.agent.board.discovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the processes that have a chip open. Reaches no chip. */
public final class Holders {
    private final Path proc;
    private final Path lists;

    Holders(Path systemRoot) {
        this.proc = systemRoot.resolve("proc");
        this.lists = proc.resolve("driver/tenstorrent");
    }

    /** Whether the driver lists them, as it does from 2.5.0. Otherwise only those that this user may look into show. */
    private boolean listed() {
        return Files.isDirectory(lists);
    }

    /** Whether none can be missed. The kernel's own thread shows outside containers, and only root may look into it. */
    public boolean complete() {
        return listed()
                || (SystemFiles.text(proc.resolve("2/comm")).equals(Optional.of("kthreadd"))
                        && Files.isReadable(proc.resolve("2/fd")));
    }

    /** By node number. */
    public Map<Integer, Set<Long>> of(Collection<Integer> nodes) {
        var holders = new HashMap<Integer, Set<Long>>();
        for (int node : nodes) {
            SystemFiles.text(lists.resolve(node + "/pids"))
                    .ifPresent(pids ->
                            holders.put(node, pids.lines().map(Holders::pid).collect(Collectors.toSet())));
        }
        return holders.isEmpty() && !nodes.isEmpty() && !listed() ? openers(nodes) : holders;
    }

    private Map<Integer, Set<Long>> openers(Collection<Integer> nodes) {
        var holders = new HashMap<Integer, Set<Long>>();
        Map<String, Integer> byPath =
                nodes.stream().collect(Collectors.toMap(node -> "/dev/tenstorrent/" + node, node -> node));
        for (String process : SystemFiles.names(proc)) {
            Path handles = proc.resolve(process + "/fd");
            for (String handle :
                    Character.isDigit(process.charAt(0)) ? SystemFiles.names(handles) : List.<String>of()) {
                Integer node = byPath.get(target(handles.resolve(handle)));
                if (node != null) {
                    holders.computeIfAbsent(node, it -> new TreeSet<>()).add(pid(process));
                }
            }
        }
        return holders;
    }

    private static long pid(String line) {
        try {
            return Long.parseLong(line.strip());
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            return "";
        }
    }
}
