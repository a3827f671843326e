package dev.ttfleet.agent.jit;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** The sections of a little-endian ELF file. A file that is damaged, or is no such file, has none. */
final class Elf {
    private static final int MAGIC = 0x464c457f;
    private static final int PROGRAM_BITS = 1;
    private static final int EXECUTABLE = 4;
    private static final int COMPRESSED = 0x800;
    private static final int MAX_SECTION = 16 << 20;

    private record Section(String name, int type, long flags, long offset, long size) {}

    private final Path file;
    private final List<Section> sections = new ArrayList<>();
    private boolean wide;

    Elf(Path file) throws IOException {
        this.file = file;
        try {
            readTable();
        } catch (EOFException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | BufferUnderflowException damaged) {
            sections.clear();
        }
    }

    private void readTable() throws IOException {
        ByteBuffer header = read(0, 64);
        if (header.getInt(0) != MAGIC || header.get(5) != 1) {
            return;
        }
        wide = header.get(4) == 2;
        int stride = Short.toUnsignedInt(header.getShort(wide ? 58 : 46));
        int count = Short.toUnsignedInt(header.getShort(wide ? 60 : 48));
        ByteBuffer table = read(word(header, wide ? 40 : 32), (long) stride * count);
        int offsetAt = wide ? 24 : 16;
        int sizeAt = wide ? 32 : 20;
        int ofNames = stride * Short.toUnsignedInt(header.getShort(wide ? 62 : 50));
        ByteBuffer names = read(word(table, ofNames + offsetAt), word(table, ofNames + sizeAt));
        for (int at = 0; at < table.limit(); at += stride) {
            var section = new Section(
                    text(names.position(table.getInt(at))),
                    table.getInt(at + 4),
                    word(table, at + 8),
                    word(table, at + offsetAt),
                    word(table, at + sizeAt));
            sections.add(section);
        }
    }

    /** A hash of the instructions alone, since debug information changes with every edit. Empty if there are none. */
    Optional<String> codeHash() throws IOException {
        List<Section> code = sections.stream()
                .filter(it -> it.type() == PROGRAM_BITS && (it.flags() & EXECUTABLE) != 0)
                .toList();
        MessageDigest digest = DigestUtils.getSha256Digest();
        try {
            for (Section section : code) {
                digest.update(read(section.offset(), section.size()));
            }
        } catch (EOFException damaged) {
            return Optional.empty();
        }
        return code.isEmpty() ? Optional.empty() : Optional.of(HexFormat.of().formatHex(digest.digest()));
    }

    /** The address of each symbol whose name starts so, by the rest of its name. */
    Map<String, Long> symbols(String prefix) throws IOException {
        ByteBuffer table = section(".symtab");
        ByteBuffer names = section(".strtab");
        var symbols = new TreeMap<String, Long>();
        int stride = wide ? 24 : 16;
        for (int at = 0; at + stride <= table.limit(); at += stride) {
            int start = table.getInt(at);
            String name = start >= 0 && start < names.limit() ? text(names.position(start)) : "";
            if (name.startsWith(prefix)) {
                symbols.put(name.substring(prefix.length()), word(table, at + (wide ? 8 : 4)));
            }
        }
        return symbols;
    }

    /** Holds nothing for a section that is absent, compressed or cut short. */
    ByteBuffer section(String name) throws IOException {
        Optional<Section> found = sections.stream()
                .filter(it -> it.name().equals(name) && (it.flags() & COMPRESSED) == 0)
                .findFirst();
        try {
            return found.isEmpty()
                    ? ByteBuffer.allocate(0)
                    : read(found.get().offset(), found.get().size());
        } catch (EOFException damaged) {
            return ByteBuffer.allocate(0);
        }
    }

    /** Reads up to a zero byte, and passes that. */
    static String text(ByteBuffer bytes) {
        var text = new ByteArrayOutputStream();
        for (byte next; bytes.hasRemaining() && (next = bytes.get()) != 0; ) {
            text.write(next);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    private long word(ByteBuffer bytes, int at) {
        return wide ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
    }

    private ByteBuffer read(long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > MAX_SECTION || offset > Files.size(file) - length) {
            throw new EOFException();
        }
        try (var in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[(int) length];
            in.seek(offset);
            in.readFully(bytes);
            return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }
}
