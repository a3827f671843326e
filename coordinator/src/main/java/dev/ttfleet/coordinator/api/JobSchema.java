package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.text.Resource;

/** The JSON Schema of job files. */
public final class JobSchema {
    static final String PATH = "schemas/job.json";

    private JobSchema() {}

    public static byte[] bytes() {
        return Resource.bytes(JobSchema.class, PATH);
    }
}
