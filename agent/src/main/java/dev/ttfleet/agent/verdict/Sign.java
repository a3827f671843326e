package dev.ttfleet.agent.verdict;

/** What a line of output points to: the meanings that a job can name, and others that depend on the circumstances. */
enum Sign {
    MISMATCH,
    NAN,
    HANG,
    SKIP,
    COMPILE_ERROR,
    BOARD_FAULT,
    HOST_FAULT,
    CONTENTION,
    COMMAND_QUEUE,
    /** ttsim ended the process because a kernel broke a rule of the ISA. */
    VIOLATION,
    /** ttsim ended the process because it cannot simulate something. */
    UNSUPPORTED,
    /** A hang, unless a fault of the board explains it. */
    TIMEOUT,
    /** The host's fault, if nothing else explains the failure. */
    HOST_WARNING,
    /** A fault of the host that was logged as a mere warning. Hosts that work print those at every open. */
    MERE_WARNING,
    /** A hang if the board worked earlier in the unit; otherwise the board's fault. */
    STUCK,
    /** tt-metal has caught the fault that it logged before, and goes on. */
    SURVIVED,
    /** The failure came while the device was being opened, whatever its words. */
    OPENING,
    /** Python could not import something. */
    NOT_IMPORTED
}
