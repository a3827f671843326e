package dev.ttfleet.coordinator.store;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;

/**
 * Tells the rows of a JSON report's long list from the rest, as the report's UTF-8 is written. It keeps none of it, and
 * reads only strings and brackets, since a million rows must not be parsed to be passed over.
 */
public abstract class JsonRows extends OutputStream {
    private static final Set<String> LONG_LISTS = Set.of("points", "probes", "cells");

    private final StringBuilder field = new StringBuilder();
    private Piece piece = Piece.FRAME;
    private int depth;
    private boolean inString;
    private boolean escaped;
    private long rows;

    /** What some bytes of a report are. */
    protected enum Piece {
        /** Outside the long list. Its brackets belong here. */
        FRAME,
        ROW,
        /** The comma and spaces between rows. */
        GAP,
        /** The brace that closes the report, and what follows it. */
        END
    }

    /** Takes the next bytes. Those of one call never belong to two rows. */
    protected abstract void take(Piece kind, byte[] bytes, int offset, int length) throws IOException;

    /** How many rows have begun. */
    protected final long rows() {
        return rows;
    }

    @Override
    public final void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public final void write(byte[] bytes, int offset, int length) throws IOException {
        int from = offset;
        for (int at = offset; at < offset + length; at++) {
            byte next = bytes[at];
            if (inString) {
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
                if (depth == 1 && inString) {
                    field.append((char) next);
                }
                continue;
            }
            Piece kind = kindOf(next);
            if (kind != piece) {
                take(piece, bytes, from, at - from);
                from = at;
                piece = kind;
                rows += kind == Piece.ROW ? 1 : 0;
            }
            if (next == '"') {
                inString = true;
                field.setLength(0);
            } else if (next == '}' || next == ']') {
                depth--;
            } else if (next == '{' || next == '[') {
                if (++depth == 2 && next == '[' && LONG_LISTS.contains(field.toString())) {
                    take(piece, bytes, from, at + 1 - from);
                    from = at + 1;
                    piece = Piece.GAP;
                }
            }
        }
        take(piece, bytes, from, offset + length - from);
    }

    private Piece kindOf(byte next) {
        if (depth > 2 || piece == Piece.END) {
            return piece;
        }
        if (piece == Piece.FRAME) {
            return depth == 1 && next == '}' ? Piece.END : Piece.FRAME;
        }
        return next == ']' ? Piece.FRAME : next == ',' || next <= ' ' ? Piece.GAP : Piece.ROW;
    }
}
