package dev.ttfleet.agent.jit;

import dev.ttfleet.common.work.Compiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;

/** Hashes the code of compiled kernels. A file is read again only when it has changed. Any thread may call. */
public final class CodeHashes {
    private static final int MAX_REMEMBERED = 20_000;

    private record Hashed(List<Object> stamp, Optional<String> code) {}

    private final Map<Path, Hashed> hashes = new ConcurrentHashMap<>();

    /** One for each kernel and processor, over all its variants. */
    public List<Compiled.Binary> binaries(Collection<KernelElf> elfs) throws IOException {
        var code = new TreeMap<String, Map<String, Set<String>>>();
        for (KernelElf elf : elfs) {
            hash(elf.file())
                    .ifPresent(it -> code.computeIfAbsent(elf.kernel(), name -> new TreeMap<>())
                            .computeIfAbsent(elf.processor(), name -> new TreeSet<>())
                            .add(it));
        }
        var binaries = new ArrayList<Compiled.Binary>();
        code.forEach((kernel, byProcessor) ->
                byProcessor.forEach((processor, variants) -> binaries.add(new Compiled.Binary(
                        kernel,
                        processor,
                        DigestUtils.sha256Hex(String.join("", variants)).substring(0, 16)))));
        return binaries;
    }

    private Optional<String> hash(Path elf) throws IOException {
        var attributes = Files.readAttributes(elf, BasicFileAttributes.class);
        List<Object> stamp =
                List.of(attributes.size(), attributes.lastModifiedTime(), String.valueOf(attributes.fileKey()));
        Hashed known = hashes.get(elf);
        if (known == null || !known.stamp().equals(stamp)) {
            if (hashes.size() >= MAX_REMEMBERED) {
                hashes.clear();
            }
            known = new Hashed(stamp, new Elf(elf).codeHash());
            hashes.put(elf, known);
        }
        return known.code();
    }
}
