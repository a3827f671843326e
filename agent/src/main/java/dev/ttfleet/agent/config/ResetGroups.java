package dev.ttfleet.agent.config;

import java.util.List;

/**
 * Which boards must be reset together because they are cabled to each other. The driver does not show cables.
 *
 * @param wholeHost whether all the host's boards are one group
 * @param lists groups of serials in lower case; a board in none of them is a group of its own
 */
public record ResetGroups(boolean wholeHost, List<List<String>> lists) {
    public static final ResetGroups HOST = new ResetGroups(true, List.of());
    public static final ResetGroups BOARD = new ResetGroups(false, List.of());

    /** A name that two serials share exactly when they are in one group. */
    public String groupOf(String serial) {
        if (wholeHost) {
            return "host";
        }
        return lists.stream()
                .filter(list -> list.contains(serial))
                .findFirst()
                .map(list -> list.get(0))
                .orElse(serial);
    }
}
