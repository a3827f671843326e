package dev.ttfleet.coordinator.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a report into parts as it is written. Closing it hands the last one on. */
public final class ReportCutter extends OutputStream {
    private static final int PART_BYTES = 256 << 10;

    private final Consumer<ReportTable.Part> parts;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final @Nullable Rows json;
    private int number;
    private int rows;

    /** Only JSON has rows. */
    public ReportCutter(boolean isJson, Consumer<ReportTable.Part> parts) {
        this.parts = parts;
        this.json = isJson ? new Rows() : null;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (json != null) {
            json.write(bytes, offset, length);
        } else {
            addPlain(bytes, offset, length);
        }
    }

    @Override
    public void close() throws IOException {
        cut();
    }

    private void addPlain(byte[] bytes, int offset, int length) throws IOException {
        if (rows > 0 || pending.size() >= PART_BYTES) {
            cut();
        }
        pending.write(bytes, offset, length);
    }

    private void cut() throws IOException {
        var gzipped = new ByteArrayOutputStream();
        try (var out = new QuickGzip(gzipped)) {
            pending.writeTo(out);
        }
        parts.accept(new ReportTable.Part(number++, rows, gzipped.toByteArray()));
        pending.reset();
        rows = 0;
    }

    private final class Rows extends JsonRows {
        private long seen;

        @Override
        protected void take(Piece kind, byte[] bytes, int offset, int length) throws IOException {
            if (kind == Piece.FRAME || kind == Piece.END) {
                addPlain(bytes, offset, length);
                return;
            }
            if (rows() > seen) {
                seen = rows();
                if (rows == 0 || pending.size() >= PART_BYTES) {
                    cut();
                }
                rows++;
            }
            pending.write(bytes, offset, length);
        }
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 1 << 13);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
