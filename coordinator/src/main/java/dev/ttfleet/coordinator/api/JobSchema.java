package dev.ttfleet.coordinator.api;

/** The JSON Schema of job files. */
public final class JobSchema {
    static final String PATH = "schemas/job.json";

    private JobSchema() {}

    public static byte[] bytes() {
        return DescriptionRoutes.read(PATH);
    }
}
