package dev.ttfleet.coordinator.bisect.pins;

/**
 * The key of a unit or a lookup, as in {@code COMMIT.2@3.1}. A plain bisect's has only the part before the {@code @}.
 *
 * @param probe the level's key for the probe, or only the commit
 * @param stage counts the job's stages
 * @param step counts the commit's steps in that stage
 */
record Key(String probe, int stage, int step) {
    static Key parse(String text) {
        int at = text.lastIndexOf('@');
        if (at < 0) {
            return new Key(text, 0, 0);
        }
        int dot = text.lastIndexOf('.');
        return new Key(
                text.substring(0, at),
                Integer.parseInt(text.substring(at + 1, dot)),
                Integer.parseInt(text.substring(dot + 1)));
    }

    String commit() {
        return probe.replaceFirst("\\..*", "");
    }

    @Override
    public String toString() {
        return probe + "@" + stage + "." + step;
    }
}
