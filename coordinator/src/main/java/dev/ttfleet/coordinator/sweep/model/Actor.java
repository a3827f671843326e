package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Compiled;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One processor's run of one kernel.
 *
 * @param file the kernel's source, relative to the tree's root
 */
public record Actor(String name, ActorRole role, String file) {
    /** What this actor's code compiled to, as a value to compare; empty if the JIT cache shows none of it. */
    public Optional<String> codeIn(Compiled compiled) {
        int start = file.lastIndexOf('/') + 1;
        int dot = file.lastIndexOf('.');
        String kernel = file.substring(start, dot < start ? file.length() : dot);

        List<String> codes = new ArrayList<>();
        for (Compiled.Binary binary : compiled.binaries()) {
            // A factory may give the reader either data-movement processor, so its kernel's name alone tells.
            if (binary.kernel().equals(kernel)
                    && (!role.compute() || binary.processor().equals(role.usualProcessor()))) {
                codes.add(binary.code());
            }
        }
        Collections.sort(codes);
        return Optional.of(String.join(",", codes)).filter(code -> !code.isEmpty());
    }
}
