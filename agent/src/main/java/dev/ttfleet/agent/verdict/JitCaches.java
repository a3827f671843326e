package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Reads compiled kernels, which lie at {@code .../kernels/NAME/VARIANT/PROCESSOR/PROCESSOR.elf} in a JIT cache. A file is
 * hashed again only when it has changed. Any thread may call.
 */
public final class JitCaches {
    private static final int MAX_REMEMBERED = 20_000;
    private static final int MAX_DEPTH = 4;

    private record Hashed(List<Object> stamp, Optional<String> code) {}

    private final Map<Path, Hashed> hashes = new ConcurrentHashMap<>();

    /**
     * What a cache holds.
     *
     * @param listed the kernels that ran; if there are none, every kernel in the cache is taken
     * @param inTree gives a source's path relative to the tree's root
     */
    public Compiled read(Path cache, List<InspectorList.Entry> listed, Capture capture, UnaryOperator<String> inTree)
            throws IOException {
        var variants = new TreeMap<String, Set<Path>>();
        List<Path> kernelFolders = kernelFolders(cache, 0);
        for (InspectorList.Entry entry : listed) {
            variants.computeIfAbsent(entry.name(), name -> new TreeSet<>())
                    .addAll(variantsOf(entry, cache, kernelFolders));
        }
        for (Path kernel : listed.isEmpty() ? kernelFolders : List.<Path>of()) {
            variants.computeIfAbsent(kernel.getFileName().toString(), name -> new TreeSet<>())
                    .addAll(folders(kernel));
        }
        var binaries = new ArrayList<Compiled.Binary>();
        if (capture.binaries()) {
            for (Map.Entry<String, Set<Path>> kernel : variants.entrySet()) {
                code(kernel.getValue())
                        .forEach((processor, all) -> binaries.add(new Compiled.Binary(
                                kernel.getKey(),
                                processor,
                                Sha256.hex(String.join("", all)).substring(0, 16))));
            }
        }
        var kernels = new LinkedHashSet<Compiled.Kernel>();
        for (InspectorList.Entry entry : capture.kernels() ? listed : List.<InspectorList.Entry>of()) {
            Set<String> processors =
                    code(variantsOf(entry, cache, kernelFolders)).keySet();
            kernels.add(new Compiled.Kernel(entry.name(), inTree.apply(entry.source()), List.copyOf(processors)));
        }
        return new Compiled(null, binaries, List.copyOf(kernels));
    }

    /** Whether any kernel in a cache was compiled at or after a time. */
    public boolean compiledSince(Path cache, Instant time) throws IOException {
        for (Path kernel : kernelFolders(cache, 0)) {
            for (Path variant : folders(kernel)) {
                for (Path folder : folders(variant)) {
                    if (folder.resolve(folder.getFileName() + ".elf").toFile().lastModified() >= time.toEpochMilli()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static List<Path> variantsOf(InspectorList.Entry entry, Path cache, List<Path> kernelFolders)
            throws IOException {
        Path own = cache.resolve(entry.path()).normalize();
        if (own.startsWith(cache) && !own.equals(cache) && Files.isDirectory(own) && !kernelFolders.contains(own)) {
            return List.of(own);
        }
        var variants = new ArrayList<Path>();
        for (Path kernel : kernelFolders) {
            if (kernel.getFileName().toString().equals(entry.name())) {
                variants.addAll(folders(kernel));
            }
        }
        return variants;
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

    private Map<String, Set<String>> code(Collection<Path> variants) throws IOException {
        var byProcessor = new TreeMap<String, Set<String>>();
        for (Path variant : variants) {
            for (Path folder : folders(variant)) {
                String processor = folder.getFileName().toString();
                hash(folder.resolve(processor + ".elf"))
                        .ifPresent(code -> byProcessor
                                .computeIfAbsent(processor, name -> new TreeSet<>())
                                .add(code));
            }
        }
        return byProcessor;
    }

    private Optional<String> hash(Path elf) throws IOException {
        if (!Files.isRegularFile(elf, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        var attributes = Files.readAttributes(elf, BasicFileAttributes.class);
        List<Object> stamp =
                List.of(attributes.size(), attributes.lastModifiedTime(), String.valueOf(attributes.fileKey()));
        Hashed known = hashes.get(elf);
        if (known == null || !known.stamp().equals(stamp)) {
            if (hashes.size() >= MAX_REMEMBERED) {
                hashes.clear();
            }
            known = new Hashed(stamp, ElfCode.hash(elf));
            hashes.put(elf, known);
        }
        return known.code();
    }
}
