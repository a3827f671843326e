package dev.ttfleet.cli.run;

import dev.ttfleet.cli.send.WorkingCopy;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the user stands in a checkout.
 *
 * @param folder from the root
 * @param asBuilt whether the checkout is to be used as it is built, and not sent
 * @param metalRoot where the user's {@code TT_METAL_HOME} lies inside it; empty for the root, or for elsewhere
 * @param slowDispatch whether the user's environment asks for it
 */
public record WorkingFolder(Path root, String folder, boolean asBuilt, String metalRoot, boolean slowDispatch) {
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
                metal.startsWith(root) ? root.relativize(metal).toString() : "",
                environment.variables().containsKey("TT_METAL_SLOW_DISPATCH_MODE"));
    }

    /** The command runs in another copy of the checkout, so an absolute path into this one is made to lead there. */
    String relative(String word) {
        int start = word.startsWith("-") ? word.indexOf('=') + 1 : 0;
        String inside = Folders.within(root, word.substring(start)).orElse(null);
        return inside == null
                ? word
                : word.substring(0, start)
                        + (folder.isEmpty()
                                ? "./"
                                : "../".repeat(Path.of(folder).getNameCount()))
                        + inside;
    }
}
