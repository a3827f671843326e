package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.text.Credentials;

/** A repository, a ref or a tree on the hosts could not be read. The message is fit to show to the user. */
public final class SourceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean refAtFault;

    public SourceException(String message) {
        this(message, false);
    }

    private SourceException(String message, boolean refAtFault) {
        super(Credentials.strip(message));
        this.refAtFault = refAtFault;
    }

    /** The ref names no commit, however sound the repository is. */
    public static SourceException ofRef(String message) {
        return new SourceException(message, true);
    }

    public boolean refAtFault() {
        return refAtFault;
    }
}
