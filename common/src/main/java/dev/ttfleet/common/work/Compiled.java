package dev.ttfleet.common.work;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What could be seen of the JIT's work. Whatever is absent is unknown.
 *
 * @param cacheLine the last "JIT cache stats" text in the log
 */
public record Compiled(@Nullable String cacheLine, List<Binary> binaries, List<Kernel> kernels) {
    public static final Compiled UNKNOWN = new Compiled(null, List.of(), List.of());

    public Compiled {
        binaries = List.copyOf(binaries);
        kernels = List.copyOf(kernels);
    }

    /**
     * The code of one kernel for one processor, over all its variants in the cache.
     *
     * @param kernel the kernel's folder name in the cache, which is its source file's name without the ending
     * @param processor {@code trisc0} to {@code trisc2}, {@code brisc}, {@code ncrisc} and so on
     * @param code a short hash of the executable sections alone
     */
    public record Binary(String kernel, String processor, String code) {}

    /**
     * A kernel in the Inspector's list.
     *
     * @param source relative to the tree's root where it lies inside it
     * @param processors those that the cache has a binary for
     */
    public record Kernel(String name, String source, List<String> processors) {}
}
