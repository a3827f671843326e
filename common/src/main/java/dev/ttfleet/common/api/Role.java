package dev.ttfleet.common.api;

/** What a token may do. */
public enum Role {
    /** All that a user may, and manage tokens and boards. */
    ADMIN,
    /** Submit and steer jobs. */
    USER,
    /** Read. */
    VIEWER,
    /** Enrol, fetch sources and run work; nothing else. */
    AGENT;

    /** Whether this role may do what needs another. People's roles are ranked; an agent's stands apart. */
    public boolean covers(Role needed) {
        return switch (needed) {
            case ADMIN -> this == ADMIN;
            case USER -> this == ADMIN || this == USER;
            case VIEWER -> this != AGENT;
            case AGENT -> this == AGENT;
        };
    }
}
