package dev.ttfleet.common.work;

import dev.ttfleet.common.text.Resource;

/** The pytest plugin behind {@link Trial#reseed}, which agents and exported reproducers both carry. */
public final class SeedsPlugin {
    public static final String MODULE = "ttfleet_seeds";

    private SeedsPlugin() {}

    public static String source() {
        return Resource.text(SeedsPlugin.class, MODULE + ".py");
    }
}
