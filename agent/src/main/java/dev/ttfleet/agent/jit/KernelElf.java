package dev.ttfleet.agent.jit;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Compiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The ELF file of one variant of a kernel, for one processor.
 *
 * @param kernel the name of its source file, without the ending
 */
public record KernelElf(String kernel, String processor, Path file) {
    private static final Pattern TOOLCHAIN = Pattern.compile("/sfpi/(compiler|include)/|^/usr/(include|lib)/");

    /**
     * What went into it, less the compiler's own headers and what the JIT generated for this variant.
     *
     * @param workingFolder the test's, where a relative path starts if it is not in the ELF file's own folder
     * @param naming gives a source's name in the result, from its real path
     */
    public Compiled.Image image(Path workingFolder, Function<Path, String> naming) throws IOException {
        var elf = new Elf(file);
        Path folder = Objects.requireNonNull(file.toRealPath().getParent());
        var used = new TreeMap<>(DebugLines.read(elf, folder));
        Set<Path> listed = DependencyLists.in(folder);
        listed.forEach(path -> used.putIfAbsent(
                Files.exists(folder.resolve(path)) ? folder.resolve(path) : workingFolder.resolve(path),
                new TreeSet<>()));
        var sources = new TreeMap<String, List<Integer>>();
        for (Map.Entry<Path, SortedSet<Integer>> source : used.entrySet()) {
            Path real = Files.isRegularFile(source.getKey()) ? source.getKey().toRealPath() : null;
            if (real != null
                    && !real.startsWith(folder.getParent())
                    && !TOOLCHAIN.matcher(real.toString()).find()) {
                sources.computeIfAbsent(naming.apply(real), unused -> new ArrayList<>())
                        .addAll(source.getValue());
            }
        }
        var labels = new TreeMap<String, List<Long>>();
        elf.symbols(Compiled.Image.LABEL_PREFIX)
                .forEach((name, address) -> labels.computeIfAbsent(
                                name.replaceFirst("_\\d+$", ""), unused -> new ArrayList<>())
                        .add(address));
        return new Compiled.Image(
                kernel,
                processor,
                sources,
                !listed.isEmpty(),
                Folders.children(Objects.requireNonNull(folder.getParent())).stream()
                        .map(it -> String.valueOf(it.getFileName()))
                        .toList(),
                labels);
    }
}
