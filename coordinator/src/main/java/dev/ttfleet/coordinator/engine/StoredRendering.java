package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.Readers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A report as it was stored when its job ended. */
record StoredRendering(Readers readers, String format, JobStatus job) implements Rendering {
    /** What the overview's pages are stored as, since it does not hold their rows itself: one page that has them all. */
    static final String OVERVIEW_ROWS = "overview-rows";

    @Override
    public void writeTo(OutputStream out) throws IOException {
        copy(format, IntStream.range(0, parts(format).size()).boxed().toList(), out);
    }

    @Override
    public void writePage(long after, long limit, OutputStream out) throws IOException {
        boolean overview = format.equals(LongReport.OVERVIEW);
        String stored = overview ? OVERVIEW_ROWS : format;
        List<Integer> parts = parts(stored);
        List<Integer> chosen = new ArrayList<>();
        long first = 0;
        long before = 0;
        long beyond = 0;
        for (int number = 0; number < parts.size(); number++) {
            int rows = parts.get(number);
            if (rows > 0 && first + rows <= after) {
                before += rows;
            } else if (rows > 0 && first >= after + limit) {
                beyond += rows;
            } else {
                chosen.add(number);
            }
            first += rows;
        }
        var page = new ReportPage(out, after, limit, before, !overview);
        copy(stored, chosen, page);
        page.end(beyond);
    }

    private List<Integer> parts(String stored) {
        List<Integer> parts = readers.read(store -> store.reports().rows(JobId.of(job), stored));
        if (parts.isEmpty()) {
            throw new NotFoundException("job " + job.id() + " has no report: " + job.message());
        }
        return parts;
    }

    /** No read stays open while a slow client is written to, since it would keep the write-ahead log growing. */
    private void copy(String stored, List<Integer> numbers, OutputStream out) throws IOException {
        for (int number : numbers) {
            try (InputStream part = readers.read(store -> store.reports().content(JobId.of(job), stored, number))) {
                part.transferTo(out);
            }
        }
    }
}
