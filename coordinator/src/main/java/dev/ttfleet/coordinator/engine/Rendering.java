package dev.ttfleet.coordinator.engine;

import java.io.IOException;
import java.io.OutputStream;

/** One format of a report, which is made or read only as it is written, on the caller's thread. */
public interface Rendering {
    /** Writes UTF-8, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;

    /**
     * Writes a JSON format with only some rows of the long list, and {@code page}.
     *
     * @param after the number of rows to pass over
     */
    default void writePage(long after, long limit, OutputStream out) throws IOException {
        var page = new ReportPage(out, after, limit, 0, true);
        writeTo(page);
        page.end(0);
    }
}
