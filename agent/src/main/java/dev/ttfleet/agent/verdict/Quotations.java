package dev.ttfleet.agent.verdict;

import java.util.regex.Pattern;

/**
 * Picks out the lines of a stream that only quote: source code in a traceback, and errors that the test announced as
 * expected. Their text may be that of any failure, and means none.
 */
final class Quotations {
    private static final Pattern REPORT_BEGINS = Pattern.compile("=+ (FAILURES|ERRORS) =+");
    private static final Pattern CAPTURED = Pattern.compile("-+ Captured .* -+");
    private static final Pattern NEXT_FAILURE = Pattern.compile("_+ .* _+");

    private static final Pattern OPENS = Pattern.compile("open_(mesh_)?device\\(");

    private boolean expected;
    private boolean afterFrame;
    private boolean inReport;
    private boolean inCaptured;

    /** Takes every line, in order. */
    boolean quotes(String line) {
        if (line.contains("[EXPECTED_ERROR ")) {
            expected = line.lastIndexOf("[EXPECTED_ERROR BEGIN]") > line.lastIndexOf("[EXPECTED_ERROR END]");
            return true;
        }
        if (afterFrame && line.startsWith("    ")) {
            // A call on the failing stack does show when it failed.
            return expected || !OPENS.matcher(line).find();
        }
        afterFrame = line.startsWith("  File \"");
        if (line.startsWith("=")) {
            inReport = REPORT_BEGINS.matcher(line).matches();
            inCaptured = false;
        } else if (inReport && line.startsWith("-") && CAPTURED.matcher(line).matches()) {
            inCaptured = true;
        } else if (inReport
                && line.startsWith("_")
                && NEXT_FAILURE.matcher(line).matches()) {
            inCaptured = false;
        }
        return expected || (inReport && !inCaptured && (line.startsWith("    ") || line.startsWith(">")));
    }
}
