package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.sites.Role;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One processor's run of one kernel.
 *
 * @param file the kernel's source, relative to the tree's root
 */
public record Actor(String name, Role role, String file) {
    /** What this actor's code compiled to, as a value to compare; empty if the JIT cache shows none of it. */
    public Optional<String> codeIn(Compiled compiled) {
        String kernel = file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
        // A factory may give the reader either data-movement processor, so its kernel's name alone tells.
        String code = compiled.binaries().stream()
                .filter(it -> it.kernel().equals(kernel))
                .filter(it -> !role.compute() || it.processor().equals(role.usualProcessor()))
                .map(Compiled.Binary::code)
                .sorted()
                .collect(Collectors.joining(","));
        return code.isEmpty() ? Optional.empty() : Optional.of(code);
    }
}
