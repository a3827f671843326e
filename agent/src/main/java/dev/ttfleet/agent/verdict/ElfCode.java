package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.text.Sha256;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;

/** Hashes the instructions of a little-endian ELF file, leaving out debug information, which changes with every edit. */
final class ElfCode {
    private static final int MAGIC = 0x464c457f;
    private static final int EXECUTABLE = 4;
    private static final int PROGRAM_BITS = 1;

    private ElfCode() {}

    /** Empty for a file that is cut short, is no ELF file, or has no code. */
    static Optional<String> hash(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer header = read(channel, 0, 64);
            if (header.getInt(0) != MAGIC || header.get(5) != 1) {
                return Optional.empty();
            }
            boolean wide = header.get(4) == 2;
            int stride = Short.toUnsignedInt(header.getShort(wide ? 58 : 46));
            int count = Short.toUnsignedInt(header.getShort(wide ? 60 : 48));
            ByteBuffer table = read(channel, word(header, wide ? 40 : 32, wide), (long) stride * count);
            MessageDigest digest = Sha256.digest();
            boolean any = false;
            for (int at = 0; at < table.limit(); at += stride) {
                if (table.getInt(at + 4) == PROGRAM_BITS && (word(table, at + 8, wide) & EXECUTABLE) != 0) {
                    digest.update(read(
                            channel,
                            word(table, at + (wide ? 24 : 16), wide),
                            word(table, at + (wide ? 32 : 20), wide)));
                    any = true;
                }
            }
            return any ? Optional.of(HexFormat.of().formatHex(digest.digest())) : Optional.empty();
        } catch (EOFException | IndexOutOfBoundsException damaged) {
            return Optional.empty();
        }
    }

    private static long word(ByteBuffer bytes, int at, boolean wide) {
        return wide ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
    }

    private static ByteBuffer read(FileChannel channel, long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > (16 << 20) || offset > channel.size() - length) {
            throw new EOFException();
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, offset + bytes.position()) < 0) {
                throw new EOFException();
            }
        }
        return bytes.flip();
    }
}
