package dev.ttfleet.coordinator.web;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Sha256;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** A report as one file that loads nothing: the JSON report, and the live pages' code to draw it. */
public final class HtmlReport {
    public static final String FORMAT = "html";

    /** The format that it is made from. */
    public static final String SOURCE = "json";

    private HtmlReport() {}

    /** A kind's report files, with this one named after the JSON report. */
    public static Map<String, String> addedTo(Map<String, String> files) {
        var all = new TreeMap<>(files);
        String json = files.get(SOURCE);
        if (json != null) {
            all.put(FORMAT, json.replaceFirst("\\.json$", "") + ".html");
        }
        return all;
    }

    public static byte[] of(JobStatus job, byte[] jsonReport) {
        var page = new ByteArrayOutputStream(jsonReport.length + Frame.BEFORE.length + Frame.AFTER.length + 4096);
        page.writeBytes(Frame.BEFORE);
        page.writeBytes(utf8("{\"job\":"));
        embed(Json.bytes(job), page);
        page.writeBytes(utf8(",\"report\":"));
        embed(jsonReport, page);
        page.write('}');
        page.writeBytes(Frame.AFTER);
        return page.toByteArray();
    }

    /** In JSON this sign occurs only inside strings, and without it no text can end the element that holds it. */
    private static void embed(byte[] json, ByteArrayOutputStream page) {
        int from = 0;
        for (int at = 0; at < json.length; at++) {
            if (json[at] == '<') {
                page.write(json, from, at - from);
                page.writeBytes(utf8("\\u003c"));
                from = at + 1;
            }
        }
        page.write(json, from, json.length - from);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** What is the same in every report. It is made at first use, away from the deciding thread. */
    private static final class Frame {
        private static final String STYLE = Resources.styles();
        private static final String SCRIPT = new Modules("standalone.js").joined();
        private static final String POLICY =
                Site.FORBIDDEN + "; script-src " + allowing(SCRIPT) + "; style-src " + allowing(STYLE);

        static final byte[] BEFORE = utf8(Resources.text("report.html").formatted(POLICY, STYLE)
                + "<script type=\"application/json\" id=\"data\">");
        static final byte[] AFTER = utf8("</script>\n<script type=\"module\">" + SCRIPT + "</script>\n");

        private Frame() {}

        private static String allowing(String inline) {
            return "'sha256-"
                    + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Sha256.hex(inline))) + "'";
        }
    }
}
