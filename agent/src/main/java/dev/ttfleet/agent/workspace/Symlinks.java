package dev.ttfleet.agent.workspace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Carries symlinks from one tree to another. */
final class Symlinks {
    private Symlinks() {}

    /**
     * What a link under {@code from} should hold under {@code to}. One that leads into the first tree leads to the same
     * place in the second, so that it shows the second's edits; any other leads where it did.
     *
     * @param spellings the absolute paths by which the first tree is known
     */
    static Path retarget(Path link, Path from, List<Path> spellings, Path to) throws IOException {
        Path target = Files.readSymbolicLink(link);
        Path reached = link.resolveSibling(target).normalize();
        Path fromInside = from.relativize(link).resolveSibling(target).normalize();
        if (!target.isAbsolute() && !fromInside.startsWith("..")) {
            return target;
        }
        for (Path spelling : spellings) {
            if (reached.startsWith(spelling)) {
                return to.resolve(spelling.relativize(reached));
            }
        }
        return link.resolveSibling(target);
    }
}
