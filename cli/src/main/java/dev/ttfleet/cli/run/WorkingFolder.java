package dev.ttfleet.cli.run;

import dev.ttfleet.cli.bisect.WorkingCopy;
import dev.ttfleet.cli.shell.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the user stands in a checkout.
 *
 * @param folder from the root
 * @param asBuilt whether the checkout is to be used as it is built, and not sent
 * @param metalRoot where the user's {@code TT_METAL_HOME} lies inside it; empty for the root, or for elsewhere
 */
public record WorkingFolder(Path root, String folder, boolean asBuilt, String metalRoot) {
    public static WorkingFolder here(String command, boolean asBuilt, Environment environment) throws IOException {
        Path here = Path.of("").toRealPath();
        Path root = WorkingCopy.around(here, command).root().toRealPath();
        Path metal = environment
                .get("TT_METAL_RUNTIME_ROOT")
                .or(() -> environment.get("TT_METAL_HOME"))
                .map(Path::of)
                .filter(Files::isDirectory)
                .orElse(root)
                .toRealPath();
        return new WorkingFolder(
                root,
                root.relativize(here).toString(),
                asBuilt,
                metal.startsWith(root) ? root.relativize(metal).toString() : "");
    }

    /** The command runs in another copy of the checkout, so an absolute path into this one is made to lead there. */
    String relative(String word) {
        String inside =
                word.startsWith(root + "/") ? word.substring(root.toString().length() + 1) : null;
        return inside == null
                ? word
                : (folder.isEmpty() ? "./" : "../".repeat(Path.of(folder).getNameCount())) + inside;
    }
}
