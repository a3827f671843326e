package dev.ttfleet.common.link;

/** The names and numbers that both ends of the link must agree on. Message bodies are JSON, as bytes. */
public final class Protocol {
    /** Rises when an agent and a coordinator of different releases would misunderstand each other. */
    public static final int VERSION = 2;

    /** The HTTP route that answers an {@link Enrolment} with an {@link Admission}. */
    public static final String ENROL = "/api/v1/agent/enrol";

    /** The WebSocket route through which a guest reaches the bus addresses, in {@link BridgeFrame}s. */
    public static final String BRIDGE = "/api/v1/agent/bridge";

    /** The HTTP status that tells an agent that its protocol is older than the coordinator's. */
    public static final int OUTDATED = 426;

    /** The bus address that answers a {@link SyncRequest} with a {@link SyncReply}. */
    public static final String SYNC = "ttfleet.sync";

    /** The bus address that answers a {@link LogBatch} with a {@link LogBatch.Receipt}. */
    public static final String LOGS = "ttfleet.logs";

    /** The header of every message that holds {@link Admission#pass}. */
    public static final String PASS = "pass";

    /** The failure code of a message whose pass is no good; the agent must enrol again. */
    public static final int NOT_ADMITTED = 401;

    /** The failure code of logs that the coordinator could not write. */
    public static final int NO_ROOM = 507;

    /** The failure code of a message that the coordinator could not carry out. */
    public static final int FAILED = 500;

    private Protocol() {}
}
