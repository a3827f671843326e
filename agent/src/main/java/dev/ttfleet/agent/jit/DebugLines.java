package dev.ttfleet.agent.jit;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads DWARF's line tables, of versions 2 to 5, for the files that they name and the lines that gave code. */
final class DebugLines {
    // The standard opcodes, attribute forms and content types that matter here, as DWARF numbers them.
    private static final int EXTENDED = 0;
    private static final int COPY = 1;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int FIXED_ADVANCE_PC = 9;
    private static final int END_SEQUENCE = 1;
    private static final int FORM_DATA2 = 0x05;
    private static final int FORM_STRING = 0x08;
    private static final int FORM_DATA1 = 0x0b;
    private static final int FORM_UDATA = 0x0f;
    private static final int FORM_DATA16 = 0x1e;
    private static final int FORM_LINE_STRP = 0x1f;
    private static final int CONTENT_PATH = 1;
    private static final int CONTENT_FOLDER = 2;

    private record Entry(String path, int folder) {}

    private final Map<Path, SortedSet<Integer>> lines = new TreeMap<>();
    private final ByteBuffer strings;
    private final Path compiledIn;

    private DebugLines(ByteBuffer strings, Path compiledIn) {
        this.strings = strings;
        this.compiledIn = compiledIn;
    }

    /**
     * Empty unless all the tables can be read, since a part of them would pass for the whole.
     *
     * @param compiledIn where relative paths start, for a table that does not say
     */
    static Map<Path, SortedSet<Integer>> read(Elf elf, Path compiledIn) throws IOException {
        var reader = new DebugLines(elf.section(".debug_line_str"), compiledIn);
        ByteBuffer tables = elf.section(".debug_line");
        try {
            while (tables.hasRemaining()) {
                int length = tables.getInt();
                reader.table(tables.slice(tables.position(), length).order(ByteOrder.LITTLE_ENDIAN));
                skip(tables, length);
            }
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException damaged) {
            return Map.of();
        }
        return reader.lines;
    }

    private void table(ByteBuffer in) {
        int version = in.getShort();
        skip(in, version >= 5 ? 2 : 0);
        int program = in.getInt() + in.position();
        skip(in, version >= 4 ? 3 : 2);
        int lineBase = in.get();
        int lineRange = Byte.toUnsignedInt(in.get());
        byte[] operands = new byte[Math.max(0, Byte.toUnsignedInt(in.get()) - 1)];
        in.get(operands);
        List<Entry> folders = version >= 5 ? entries(in) : oldEntries(in, false);
        var files = new ArrayList<SortedSet<Integer>>();
        for (Entry file : version >= 5 ? entries(in) : oldEntries(in, true)) {
            Path path = compiledIn
                    .resolve(folders.get(0).path())
                    .resolve(folders.get(file.folder()).path())
                    .resolve(file.path());
            files.add(lines.computeIfAbsent(path, unused -> new TreeSet<>()));
        }
        run(in.position(program), files, lineBase, lineRange, operands);
    }

    /** Runs a table's program, following only its file and its line. */
    private static void run(
            ByteBuffer in, List<SortedSet<Integer>> files, int lineBase, int lineRange, byte[] operands) {
        int file = 1;
        int line = 1;
        while (in.hasRemaining()) {
            int opcode = Byte.toUnsignedInt(in.get());
            if (opcode > operands.length) {
                line += lineBase + (opcode - operands.length - 1) % lineRange;
                files.get(file).add(line);
                continue;
            }
            switch (opcode) {
                case EXTENDED -> {
                    int length = number(in, false);
                    if (in.get(in.position()) == END_SEQUENCE) {
                        file = 1;
                        line = 1;
                    }
                    skip(in, length);
                }
                case COPY -> files.get(file).add(line);
                case ADVANCE_LINE -> line += number(in, true);
                case SET_FILE -> file = number(in, false);
                case FIXED_ADVANCE_PC -> skip(in, 2);
                default -> skipNumbers(in, operands[opcode - 1]);
            }
        }
    }

    /** The folders or files of version 5, whose fields the table itself describes. */
    private List<Entry> entries(ByteBuffer in) {
        var fields = new ArrayList<int[]>();
        for (int left = Byte.toUnsignedInt(in.get()); left > 0; left--) {
            fields.add(new int[] {number(in, false), number(in, false)});
        }
        var entries = new ArrayList<Entry>();
        for (int left = Math.min(number(in, false), in.remaining()); left > 0; left--) {
            String path = "";
            int folder = 0;
            for (int[] field : fields) {
                String value = field(in, field[1]);
                path = field[0] == CONTENT_PATH ? value : path;
                folder = field[0] == CONTENT_FOLDER ? Integer.parseInt(value) : folder;
            }
            entries.add(new Entry(path, folder));
        }
        return entries;
    }

    private String field(ByteBuffer in, int form) {
        return switch (form) {
            case FORM_STRING -> Elf.text(in);
            case FORM_LINE_STRP -> Elf.text(strings.position(in.getInt()));
            case FORM_DATA1 -> Integer.toString(Byte.toUnsignedInt(in.get()));
            case FORM_DATA2 -> Integer.toString(Short.toUnsignedInt(in.getShort()));
            case FORM_UDATA -> Integer.toString(number(in, false));
            case FORM_DATA16 -> {
                skip(in, 16);
                yield "";
            }
            default -> throw new IllegalArgumentException("form " + form);
        };
    }

    /** Before version 5 a list counts from 1, and ends with an empty name. */
    private static List<Entry> oldEntries(ByteBuffer in, boolean ofFiles) {
        var entries = new ArrayList<>(List.of(new Entry("", 0)));
        for (String path = Elf.text(in); !path.isEmpty(); path = Elf.text(in)) {
            entries.add(new Entry(path, ofFiles ? number(in, false) : 0));
            skipNumbers(in, ofFiles ? 2 : 0);
        }
        return entries;
    }

    /** Reads a LEB128 number. */
    private static int number(ByteBuffer in, boolean signed) {
        long value = 0;
        int shift = 0;
        byte next;
        do {
            next = in.get();
            value |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next < 0);
        return (int) (signed && (next & 0x40) != 0 ? value | -1L << shift : value);
    }

    private static void skipNumbers(ByteBuffer in, int count) {
        for (int left = count; left > 0; left--) {
            number(in, false);
        }
    }

    private static void skip(ByteBuffer in, int bytes) {
        in.position(in.position() + Objects.checkIndex(bytes, in.remaining() + 1));
    }
}
