package dev.ttfleet.common.api;

import java.util.List;
import java.util.Map;

/** The messages by which a client sends commits that no remote has. */
public final class Upload {
    /** Starts the address of a repository that exists only as uploads. */
    public static final String SCHEME = "upload://";

    public static final long MAX_PACK_BYTES = 4L << 30;
    public static final int MAX_OFFERED = 100_000;

    private Upload() {}

    /**
     * Which of the offered objects a mirror lacks.
     *
     * @param shallow the mirror's commits whose parents it lacks; it has the whole history of a commit only down to these
     */
    public record Lack(List<String> missing, List<String> shallow) {}

    /**
     * Puts uploaded work in place of a job file's source.
     *
     * @param replaces the file's {@code source.repo}
     * @param repo what it was uploaded as
     * @param commit stands for {@code source.ref}
     * @param refs the commits that other refs of the file stand for
     */
    public record Sent(String replaces, String repo, String commit, Map<String, String> refs) {}
}
