package dev.ttfleet.agent.config;

import dev.ttfleet.common.http.HttpsProxy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the agent has been given of its machine.
 *
 * @param dialsOnly whether it opens no port, and reaches the bus through the coordinator's bridge
 * @param boards ids, PCI addresses or node numbers; empty for all
 * @param lasts from the agent's start until it must be gone
 * @param idleLimit how long it stays with no work
 * @param namedByVariable whether {@code boards} is from {@code TT_VISIBLE_DEVICES}
 */
public record Allocation(
        boolean dialsOnly,
        @Nullable HttpsProxy proxy,
        List<String> boards,
        @Nullable Duration lasts,
        @Nullable Duration idleLimit,
        boolean namedByVariable) {
    public static final Allocation OWN_HOST = new Allocation(false, null, List.of(), null, null, false);

    /** Whether it expects to lose the machine. */
    public boolean guest() {
        return dialsOnly || lasts != null || idleLimit != null;
    }
}
