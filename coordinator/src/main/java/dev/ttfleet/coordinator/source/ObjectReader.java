package dev.ttfleet.coordinator.source;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.ttfleet.common.git.Git;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a mirror's objects through one git process, which lives only while it is in use. */
final class ObjectReader implements AutoCloseable {
    private static final int MAX_BYTES = 64 << 20;
    private static final int ID_BYTES = 20;
    private static final Executor WHEN_IDLE = CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS);

    private final Git git;
    private final Cache<String, Map<String, Entry>> trees =
            CacheBuilder.newBuilder().maximumSize(500).build();
    private @Nullable Process process;
    private boolean used;

    enum Type {
        FILE,
        FOLDER,
        SYMLINK,
        SUBMODULE
    }

    record Entry(Type type, String id) {}

    ObjectReader(Git git) {
        this.git = git;
    }

    /** The entries of a tree, or of a commit's root, by name. */
    Map<String, Entry> tree(String id) throws IOException {
        Map<String, Entry> entries = trees.getIfPresent(id);
        if (entries == null) {
            entries = parseTree(content(id + "^{tree}"));
            trees.put(id, entries);
        }
        return entries;
    }

    synchronized byte[] content(String object) throws IOException {
        used = true;
        if (process == null) {
            process = git.start("cat-file", "--batch");
            WHEN_IDLE.execute(this::closeIfIdle);
        }
        try {
            return ask(process, object);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private static byte[] ask(Process catFile, String object) throws IOException {
        catFile.getOutputStream().write((object + "\n").getBytes(StandardCharsets.UTF_8));
        catFile.getOutputStream().flush();
        InputStream in = catFile.getInputStream();
        String[] header = until(in, '\n').split(" ", -1);
        if (header.length != 3) {
            throw new IOException("the mirror has no object " + object);
        }
        long size = Long.parseLong(header[2]);
        if (size > MAX_BYTES) {
            throw new IOException("it is larger than the limit of 64 MiB");
        }
        byte[] content = in.readNBytes((int) size);
        until(in, '\n');
        return content;
    }

    private static Map<String, Entry> parseTree(byte[] raw) throws IOException {
        var entries = new HashMap<String, Entry>();
        var in = new ByteArrayInputStream(raw);
        while (in.available() > 0) {
            Type type = switch (until(in, ' ')) {
                case "40000", "040000" -> Type.FOLDER;
                case "120000" -> Type.SYMLINK;
                case "160000" -> Type.SUBMODULE;
                default -> Type.FILE;
            };
            String name = until(in, '\0');
            entries.put(name, new Entry(type, HexFormat.of().formatHex(in.readNBytes(ID_BYTES))));
        }
        return entries;
    }

    private static String until(InputStream in, char end) throws IOException {
        var word = new ByteArrayOutputStream();
        for (int next = in.read(); next != end; next = in.read()) {
            if (next < 0) {
                throw new EOFException("git cat-file ended early");
            }
            word.write(next);
        }
        return word.toString(StandardCharsets.UTF_8);
    }

    private synchronized void closeIfIdle() {
        if (!used) {
            close();
        } else if (process != null) {
            used = false;
            WHEN_IDLE.execute(this::closeIfIdle);
        }
    }

    @Override
    public synchronized void close() {
        if (process != null) {
            process.destroy();
            process = null;
        }
    }
}
