package dev.ttfleet.agent.jit;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The compiled kernels of a JIT cache, which lie at {@code .../kernels/NAME/VARIANT/PROCESSOR/PROCESSOR.elf}. */
public final class JitCache {
    private static final int MAX_DEPTH = 4;

    private final Path cache;
    private final List<Path> kernelFolders;

    public JitCache(Path cache) throws IOException {
        this.cache = cache;
        this.kernelFolders = kernelFolders(cache, 0);
    }

    public List<KernelElf> all() throws IOException {
        var elfs = new ArrayList<KernelElf>();
        for (Path kernel : kernelFolders) {
            elfs.addAll(elfs(String.valueOf(kernel.getFileName()), folders(kernel)));
        }
        return elfs;
    }

    /** Those of the variant that an entry points to, or else of all the variants of its name. */
    public List<KernelElf> of(InspectorList.Entry entry) throws IOException {
        Path own = cache.resolve(entry.path()).normalize();
        if (own.startsWith(cache) && !own.equals(cache) && Files.isDirectory(own) && !kernelFolders.contains(own)) {
            return elfs(entry.name(), List.of(own));
        }
        return all().stream().filter(it -> it.kernel().equals(entry.name())).toList();
    }

    /** Those in some variants' folders. */
    public static List<KernelElf> elfs(String kernel, List<Path> variants) throws IOException {
        var elfs = new ArrayList<KernelElf>();
        for (Path variant : variants) {
            for (Path folder : folders(variant)) {
                String processor = String.valueOf(folder.getFileName());
                Path file = folder.resolve(processor + ".elf");
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    elfs.add(new KernelElf(kernel, processor, file));
                }
            }
        }
        return elfs;
    }

    /** The folders between the cache and {@code kernels} differ among tt-metal's versions. */
    private static List<Path> kernelFolders(Path folder, int depth) throws IOException {
        if (depth > 0 && folder.endsWith("kernels")) {
            return folders(folder);
        }
        var found = new ArrayList<Path>();
        if (depth < MAX_DEPTH && !folder.endsWith("firmware")) {
            for (Path child : folders(folder)) {
                found.addAll(kernelFolders(child, depth + 1));
            }
        }
        return found;
    }

    private static List<Path> folders(Path parent) throws IOException {
        return Folders.children(parent).stream()
                .filter(it -> Files.isDirectory(it, LinkOption.NOFOLLOW_LINKS))
                .toList();
    }
}
