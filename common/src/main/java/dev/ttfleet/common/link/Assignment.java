package dev.ttfleet.common.link;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt for a host: a unit on boards, or the preparation of a tree on none. Every assignment that an agent takes
 * ends in exactly one result. A unit whose tree is not ready, or whose board needs a recovery, is handed back.
 *
 * @param attempt {@code JOB.NUMBER}, never used twice
 * @param unit null for a preparation
 */
public record Assignment(
        String attempt, Tree tree, @Nullable Unit unit, List<String> boards) {}
