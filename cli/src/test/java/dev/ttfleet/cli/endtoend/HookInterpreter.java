package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;

/** Runs one live hook of a binary, from its first instruction to the one behind it. It knows the RV32I instructions of a hook and no others. */
final class HookInterpreter {
    private final int[] text;
    private final int[] registers = new int[32];

    /** The hook's word in L1, which is the only memory that it may touch. */
    int word;

    int nops;
    int others;

    private final long address;

    HookInterpreter(int[] text, long address, int word) {
        this.text = text;
        this.address = address;
        this.word = word;
    }

    static boolean isNop(int instruction) {
        return instruction == 0x13 || instruction == 0x08000000;
    }

    /** Where the hooks of a word begin: at {@code lui t2} followed by a load of that word. */
    static IntStream starts(int[] text, long address) {
        return IntStream.range(0, text.length - 1)
                .filter(at -> (text[at] & 0xfff) == 0x3b7
                        && (text[at + 1] & 0xfffff) == 0x3a303
                        && (text[at] & ~0xfff) + (text[at + 1] >> 20) == address);
    }

    HookInterpreter run(int start) {
        int end = 4 * (start + 2) + branchOffset(text[start + 2]);
        int pc = 4 * start;
        while (pc != end) {
            assertThat(nops + others).isLessThan(2000);
            int instruction = text[pc / 4];
            nops += isNop(instruction) ? 1 : 0;
            others += isNop(instruction) ? 0 : 1;
            pc = isNop(instruction) ? pc + 4 : execute(instruction, pc);
            registers[0] = 0;
        }
        return this;
    }

    private static int branchOffset(int in) {
        return (in >> 31) << 12 | (in >> 7 & 1) << 11 | (in >> 25 & 0x3f) << 5 | (in >> 8 & 0xf) << 1;
    }

    private int execute(int in, int pc) {
        int target = in >> 7 & 31;
        int left = registers[in >> 15 & 31];
        int right = registers[in >> 20 & 31];
        int kind = in >> 12 & 7;
        int immediate = in >> 20;
        switch (in & 0x7f) {
            case 0x37 -> registers[target] = in & ~0xfff;
            case 0x17 -> registers[target] = pc + (in & ~0xfff);
            case 0x03 -> {
                assertThat((long) left + immediate).isEqualTo(address);
                registers[target] = word;
            }
            case 0x23 -> {
                assertThat((long) left + ((in >> 25) << 5 | target)).isEqualTo(address);
                word = right;
            }
            case 0x13 ->
                registers[target] = switch (kind) {
                    case 0 -> left + immediate;
                    case 1 -> left << immediate;
                    case 5 -> left >>> immediate;
                    case 6 -> left | immediate;
                    case 7 -> left & immediate;
                    default -> throw new AssertionError(Integer.toHexString(in));
                };
            case 0x33 ->
                registers[target] = switch (in >>> 25) {
                    case 0 -> left + right;
                    case 1 -> left * right;
                    default -> left - right;
                };
            case 0x63 -> {
                return (left == right) == (kind == 0) ? pc + branchOffset(in) : pc + 4;
            }
            case 0x6f -> {
                registers[target] = pc + 4;
                return pc
                        + ((in >> 31) << 20 | (in >> 12 & 0xff) << 12 | (in >> 20 & 1) << 11 | (in >> 21 & 0x3ff) << 1);
            }
            case 0x67 -> {
                return left + immediate;
            }
            default -> throw new AssertionError(Integer.toHexString(in));
        }
        return pc + 4;
    }
}
