package dev.ttfleet.coordinator.engine;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.store.JsonRows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Passes on some rows of a JSON report's long list, and the rest of the report. */
final class ReportPage extends JsonRows {
    private final OutputStream out;
    private final long after;
    private final long limit;
    private final long before;
    private final boolean withTail;
    private boolean listBegun;
    private long written = -1;

    private record Page(
            long total,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Long next) {}

    /**
     * Takes a report that may lack rows outside the page.
     *
     * @param before how many rows it lacks at the start
     * @param withTail whether to pass on the fields that follow the list
     */
    ReportPage(OutputStream out, long after, long limit, long before, boolean withTail) {
        this.out = out;
        this.after = after;
        this.limit = limit;
        this.before = before;
        this.withTail = withTail;
    }

    /** Adds the {@code page} field, given how many rows the report lacked at the end. */
    void end(long beyond) throws IOException {
        long total = before + rows() + beyond;
        var page = new Page(total, after + limit < total ? after + limit : null);
        out.write(((withTail ? "" : "]") + ",\"page\":" + Json.text(page) + "}").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    protected void take(Piece kind, byte[] bytes, int offset, int length) throws IOException {
        long row = before + rows() - 1;
        listBegun |= kind == Piece.GAP;
        if (kind == Piece.FRAME && (withTail || !listBegun)) {
            out.write(bytes, offset, length);
        } else if (kind == Piece.ROW && row >= after && row < after + limit) {
            if (row != written && row > after) {
                out.write(',');
            }
            written = row;
            out.write(bytes, offset, length);
        }
    }
}
