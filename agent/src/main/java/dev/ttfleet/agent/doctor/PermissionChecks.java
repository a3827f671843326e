package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.discovery.SystemFiles;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.text.ShellWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What the user who runs the doctor may open. It asks the kernel and opens nothing, as that would wake a card. */
final class PermissionChecks {
    private static final Diagnosis.Subject PERMISSIONS = new Diagnosis.Subject("permissions");

    private final DoctorOptions options;
    private final Collection<Integer> nodes;
    private final String user = System.getProperty("user.name");
    private final List<Diagnosis> troubles = new ArrayList<>();
    private final List<String> checked = new ArrayList<>();

    PermissionChecks(DoctorOptions options, Collection<Integer> nodes) {
        this.options = options;
        this.nodes = nodes;
    }

    List<Diagnosis> run() {
        nodes.stream().sorted().forEach(this::device);
        if (!nodes.isEmpty()) {
            checked.add(Nouns.count(nodes.size(), "device node"));
        }
        try {
            if (options.data() != null) {
                data(options.data());
            }
            if (options.tokenFile() != null) {
                token(options.tokenFile());
            }
        } catch (IOException e) {
            troubles.add(PERMISSIONS.unknown("cannot look at " + e.getMessage(), "run this as the agent's user"));
        }
        return checked.isEmpty()
                ? List.of(PERMISSIONS.skipped("there is no card, and no --data or --token-file was given"))
                : PERMISSIONS.okUnless(
                        troubles,
                        "the user " + user + " may use " + String.join(", ", checked)
                                + (user.equals("root")
                                        ? " (if the agent has a user of its own, run this as that one)"
                                        : ""));
    }

    private void device(int node) {
        Path device = options.config().systemRoot().resolve("dev/tenstorrent/" + node);
        if (!Files.exists(device)) {
            troubles.add(PERMISSIONS.fault(
                    device + " is missing", "sudo udevadm trigger; give a container --device /dev/tenstorrent"));
        } else if (!Files.isReadable(device) || !Files.isWritable(device)) {
            troubles.add(PERMISSIONS.fault(
                    "the user " + user + " cannot open " + device,
                    "sudo chmod 666 " + ShellWord.of(device)
                            + ", and install tt-kmd's udev rule so that it stays so after a reset"));
        }
    }

    private void data(Path data) throws IOException {
        checked.add("the data folder");
        Path nearest = DiskChecks.nearest(data);
        if (!Files.isDirectory(nearest)) {
            troubles.add(PERMISSIONS.fault(nearest + " is not a folder", "choose another --data"));
        } else if (!nearest.equals(data)) {
            if (!Files.isWritable(nearest) || !Files.isExecutable(nearest)) {
                troubles.add(PERMISSIONS.fault(
                        "the user " + user + " cannot make " + data,
                        "sudo install -d -o " + user + " " + ShellWord.of(data)));
            }
        } else {
            String owner = Files.getOwner(data).getName();
            if (user.equals("root") && !owner.equals(user)) {
                troubles.add(PERMISSIONS.warning(
                        data + " belongs to " + owner + ", and what root may do says nothing of that user",
                        "run this again under sudo -u " + owner));
            }
            Stream.concat(
                            Stream.of(data),
                            SystemFiles.names(data).stream()
                                    .filter(name -> !name.equals("lost+found"))
                                    .sorted()
                                    .map(data::resolve))
                    .filter(path -> !Files.isWritable(path))
                    .findFirst()
                    .ifPresent(path -> troubles.add(
                            PERMISSIONS.fault("the user " + user + " cannot write to " + path, ownership(data))));
        }
    }

    /** A mistyped {@code --data} may be a folder of the system's, which must not change hands. */
    private String ownership(Path data) {
        return "run this as the agent's user; if that is " + user + ", "
                + (Files.exists(data.resolve("agent.lock"))
                        ? "sudo chown -R " + user + " " + ShellWord.of(data)
                        : "give --data a folder of its own");
    }

    /** Checks a token file's permissions. The check of the coordinator reports a file that cannot be read. */
    private void token(Path file) throws IOException {
        if (Files.isReadable(file)) {
            checked.add("the token file");
            if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
                troubles.add(PERMISSIONS.warning(
                        "every user can read " + file + ", and with it every source that the coordinator has",
                        "chmod o-r " + ShellWord.of(file)));
            }
        }
    }
}
