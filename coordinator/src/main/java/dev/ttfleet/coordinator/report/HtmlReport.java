package dev.ttfleet.coordinator.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.web.LivePages;
import dev.ttfleet.coordinator.web.Modules;
import dev.ttfleet.coordinator.web.PageSources;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** A report as one file that loads nothing: its JSON, a few logs and diffs, and the live pages' code to draw them. */
public final class HtmlReport {

    private HtmlReport() {}

    /** The format that a job's is drawn from: the bounded one, where it has that. */
    public static String sourceOf(JobStatus job) {
        return job.reportFiles().containsKey(LongReport.OVERVIEW) ? LongReport.OVERVIEW : Report.JSON;
    }

    public static void write(JobStatus job, AtomicFile.Content jsonReport, PanelData exhibits, OutputStream page)
            throws IOException {
        var embedded = new Embedded(page);
        page.write(Frame.BEFORE);
        embedded.write(utf8("{\"job\":" + Json.text(job) + ",\"exhibits\":" + Json.text(exhibits) + ",\"report\":"));
        jsonReport.writeTo(embedded);
        page.write('}');
        page.write(Frame.AFTER);
    }

    /** In JSON this sign occurs only inside strings, and without it no text can end the element that holds it. */
    private static final class Embedded extends OutputStream {
        private final OutputStream page;

        Embedded(OutputStream page) {
            this.page = page;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] json, int offset, int length) throws IOException {
            int from = offset;
            for (int at = offset; at < offset + length; at++) {
                if (json[at] == '<') {
                    page.write(json, from, at - from);
                    page.write(utf8("\\u003c"));
                    from = at + 1;
                }
            }
            page.write(json, from, offset + length - from);
        }
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** What is the same in every report. It is made at first use, away from the deciding thread. */
    private static final class Frame {
        private static final String STYLE = PageSources.styles();
        private static final String SCRIPT = new Modules("standalone.js").joined();
        private static final String POLICY =
                LivePages.FORBIDDEN + "; script-src " + allowing(SCRIPT) + "; style-src " + allowing(STYLE);

        static final byte[] BEFORE = utf8(PageSources.text("report.html").formatted(POLICY, STYLE)
                + "<script type=\"application/json\" id=\"data\">");
        static final byte[] AFTER = utf8("</script>\n<script type=\"module\">" + SCRIPT + "</script>\n");

        private Frame() {}

        private static String allowing(String inline) {
            return "'sha256-"
                    + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(DigestUtils.sha256Hex(inline))) + "'";
        }
    }
}
