package dev.ttfleet.cli.shell;

/** What commands exit with. A job that has ended brings its own code: 0, 1 for a finding, or 3. */
public final class ExitCode {
    public static final int DONE = 0;
    public static final int FINDING = 1;
    public static final int BAD_USAGE = 2;
    public static final int NOT_DONE = 3;

    /** As a shell reports Ctrl-C. */
    public static final int INTERRUPTED = 130;

    private ExitCode() {}
}
