package dev.ttfleet.agent.run;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.verdict.PytestPlugin;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a unit's commands are started: their folder, their variables, and the job's {@code setup} before them. */
final class UnitShell {
    static final String SLOW_DISPATCH = "TT_METAL_SLOW_DISPATCH_MODE";

    /** The line that ends the output of {@code setup}. */
    static final String READY = "[ttfleet-ready]";

    /** Environment scripts of CI have a bare {@code tt-smi -r} here, which resets every card of the host. */
    private static final String ON_TIMEOUT = "TT_METAL_DISPATCH_TIMEOUT_COMMAND_TO_EXECUTE";

    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final String SETUP_SCRIPT =
            Resource.text(UnitShell.class, "setup.sh").replaceAll("(?m)^#.*\n", "");

    private final Trial trial;
    private final Path root;
    private final Path folder;
    private final Path pluginFolder;
    private final Map<String, String> inherited;

    /** The agent's and the job's variables, which hold whatever {@code setup} does. */
    private final Map<String, String> fixed = new HashMap<>();

    UnitShell(RunContext host, String attempt, Unit unit, Seat seat, Workspace workspace) throws IOException {
        trial = unit.trial();
        root = workspace.root();
        folder = workspace.folder(trial.dir());
        pluginFolder = host.pluginFolder();
        inherited = new HashMap<>(host.environment());
        inherited.remove(SLOW_DISPATCH);
        // Every test of a host would open the same port for it.
        inherited.putIfAbsent("TT_METAL_INSPECTOR_RPC", "0");
        // Without it bash looks its user up at every start, which on many hosts means asking a directory server.
        inherited.putIfAbsent("SHELL", "/bin/bash");
        HostPath original = unit.tree().source().hostPath();
        if (original != null
                && Objects.toString(inherited.get("PYTHONDONTWRITEBYTECODE"), "")
                        .isEmpty()) {
            // The tree's virtualenv still imports from the user's own folder. A Python that writes no bytecode needs no
            // other
            // place for it, and would compile every module at every start if it had one.
            inherited.putIfAbsent("PYTHONPYCACHEPREFIX", workspace.bytecode().toString());
        }
        workspace.metal().ifPresent(metal -> {
            fixed.put("TT_METAL_HOME", metal.toString());
            fixed.put("TT_METAL_RUNTIME_ROOT", metal.toString());
        });
        fixed.put("TT_METAL_CACHE", workspace.jitCache().toString());
        fixed.put("TMPDIR", workspace.tmp().toString());
        fixed.put("RUNNER_TEMP", workspace.tmp().toString());
        boolean boardless = seat.board().kind() == Board.Kind.CPU;
        if (!boardless) {
            fixed.put("CHIP_ARCH", seat.board().arch());
        }
        if (trial.capture().kernels()) {
            // The Inspector lists the kernels. GCC lists their headers, where it compiles, and the lines that gave
            // code.
            fixed.put("DEPENDENCIES_OUTPUT", "ttfleet.d");
            fixed.put("TT_METAL_INSPECTOR", "1");
            fixed.put("TT_METAL_RISCV_DEBUG_INFO", "1");
        }
        // A search path is meant to be extended, as a virtualenv does.
        trial.env().forEach((name, value) -> (isSearchPath(name) ? inherited : fixed).put(name, value));
        if (original != null) {
            // Left to point into the user's own tree, they would bring in kernels without the unit's edits, and take
            // its output.
            Stream.of(inherited, fixed)
                    .forEach(it -> it.replaceAll((name, value) -> name.equals("PYTHONPATH") || name.startsWith("TT_")
                            ? inRoot(value, Path.of(original.path()))
                            : value));
        }
        fixed.put("TTFLEET_HOST", host.name());
        fixed.put("TTFLEET_ATTEMPT", attempt);
        fixed.put("TTFLEET_BOARD", seat.board().id());
        fixed.put("TTFLEET_BOARDS", String.join(",", seat.boardIds()));
        fixed.put("TTFLEET_PCI", String.join(",", seat.pci()));
        boolean nodes = trial.visibleDevices() == Trial.VisibleDevices.NODE
                || (trial.visibleDevices() == Trial.VisibleDevices.AUTO && workspace.needsNodeNumbers());
        String visible = (nodes ? seat.nodes() : seat.pci())
                .stream().map(Object::toString).collect(Collectors.joining(","));
        Optional<Path> simulator = seat.simulator();
        if (simulator.isPresent()) {
            fixed.put(
                    "TT_METAL_SIMULATOR",
                    Ttsim.locate(simulator.get(), seat.board().arch(), workspace.metal(), workspace.tmp())
                            .toString());
        } else if (visible.isEmpty() && !boardless) {
            throw new IOException("the board " + seat.board().id() + " has no device on this host now");
        }
        fixed.put("TT_VISIBLE_DEVICES", visible);
        fixed.remove(SLOW_DISPATCH);
        if (trial.dispatch() == Trial.Dispatch.SLOW) {
            fixed.put(SLOW_DISPATCH, "1");
        }
    }

    /** Moves those of a list of paths that lie in one tree to the same places in the unit's. */
    private String inRoot(String paths, Path tree) {
        // The agent's own folder may lie in the user's tree.
        return Stream.of(paths.split(":", -1))
                .map(path -> Folders.within(tree, path)
                        .filter(it -> !path.startsWith(pluginFolder.getParent() + "/"))
                        .map(it -> root.resolve(it).toString())
                        .orElse(path))
                .collect(Collectors.joining(":"));
    }

    private static boolean isSearchPath(String name) {
        return Set.of("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PYTEST_ADDOPTS", "PYTEST_PLUGINS")
                .contains(name);
    }

    Path folder() {
        return folder;
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(fixed.getOrDefault(name, inherited.get(name)));
    }

    /** {@code forPlugin} holds the pytest plugin's variables, or none to leave the plugin out. */
    Launch launch(String command, Map<String, String> forPlugin) {
        var environment = new HashMap<>(inherited);
        environment.putAll(fixed);
        environment.putAll(forPlugin);
        String setup = trial.setup();
        if (setup == null) {
            if (!forPlugin.isEmpty()) {
                environment.merge(
                        "PYTHONPATH", pluginFolder.toString(), (own, ours) -> own.isEmpty() ? ours : own + ":" + ours);
                environment.merge(
                        "PYTEST_PLUGINS", PytestPlugin.MODULE, (own, ours) -> own.isEmpty() ? ours : own + "," + ours);
            }
            return Launch.shell(command, folder, environment).throughWrapper();
        }
        String names = Stream.concat(fixed.keySet().stream(), Stream.of(SLOW_DISPATCH, ON_TIMEOUT))
                .filter(SHELL_NAME.asMatchPredicate())
                .collect(Collectors.joining(" "));
        List<String> words = List.of(
                "bash",
                "-c",
                SETUP_SCRIPT,
                "bash",
                setup,
                command,
                folder.toString(),
                names,
                forPlugin.isEmpty() ? "" : pluginFolder.toString());
        return Launch.of(words, root, environment).throughWrapper();
    }
}
