package dev.ttfleet.agent.host;

import java.util.List;

/** The journal's file. One write runs at a time, and ends in {@link HostState#stored} or {@link HostState#notStored}. */
public interface Disk {
    /**
     * Adds entries. After a crash, any first part of them may be there.
     *
     * @param durable whether these and all before them must outlast the host's death, and not just the agent's
     */
    void append(List<Entry> entries, boolean durable);

    /** Replaces the whole journal, durably and in one step. */
    void replace(List<Entry> entries);
}
