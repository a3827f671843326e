package dev.ttfleet.common.link;

import org.jspecify.annotations.Nullable;

/**
 * Asks a host for a file of a tree that only the hosts have. It is repeated until answered.
 *
 * @param root the tree's absolute path
 * @param path relative to the root; empty asks only whether the tree is there
 */
public record FileRead(String id, String root, String path) {
    /**
     * What the host found.
     *
     * @param base64 the file's bytes; null where the tree has no such file
     * @param error why this host cannot say: it lacks the tree, or the file is unreadable or too large
     */
    public record Answer(
            String id, @Nullable String base64, @Nullable String error) {}
}
