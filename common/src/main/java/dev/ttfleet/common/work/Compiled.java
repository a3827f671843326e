package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What could be seen of the JIT's work. Whatever is absent is unknown.
 *
 * @param cacheLine the last "JIT cache stats" text in the log
 */
public record Compiled(
        @Nullable String cacheLine,
        List<Binary> binaries,
        List<Kernel> kernels,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Image> images) {
    public static final Compiled UNKNOWN = new Compiled(null, List.of(), List.of(), List.of());

    public Compiled {
        binaries = List.copyOf(binaries);
        kernels = List.copyOf(kernels);
        images = List.copyOf(images);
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

    /**
     * What went into one ELF file: one variant of a kernel, for one processor.
     *
     * @param sources the files that the compiler read, each with its lines that gave code. A path is relative to the tree's root
     *     where it lies inside it. There are no lines without debug information
     * @param allSources whether they are from a dependency list. Debug information leaves out a header that holds only macros
     * @param generated the names of the files that the JIT made for this variant
     * @param labels the addresses of each symbol {@code ttfleet_NAME_N}, by its NAME
     */
    public record Image(
            String kernel,
            String processor,
            Map<String, List<Integer>> sources,
            boolean allSources,
            List<String> generated,
            Map<String, List<Long>> labels) {
        public static final String LABEL_PREFIX = "ttfleet_";
    }
}
