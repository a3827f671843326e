package dev.ttfleet.cli.endtoend;

import dev.ttfleet.common.slurm.Slurm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A real Slurm with one node, on loopback, run by the test's own user. */
final class LocalSlurm implements AutoCloseable {
    private final Path folder;
    private final List<Process> daemons = new ArrayList<>();

    LocalSlurm(Path folder) throws IOException {
        Prerequisite.require(
                "Slurm with munge",
                "test -x /usr/sbin/slurmctld -a -x /usr/sbin/slurmd -a -x /usr/sbin/munged && type sbatch");
        this.folder = Files.createDirectory(folder);
        Files.writeString(folder.resolve("slurm.conf"), """
    ClusterName=test
    SlurmctldHost=localhost(127.0.0.1)
    SlurmctldPort=%2$d
    SlurmdPort=%3$d
    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    SlurmUser=%4$s
    SlurmdUser=%4$s
    AuthInfo=socket=%1$s/munge.socket
    StateSaveLocation=%1$s/state
    SlurmdSpoolDir=%1$s/spool
    SlurmctldPidFile=%1$s/slurmctld.pid
    SlurmdPidFile=%1$s/slurmd.pid
    ProctrackType=proctrack/pgid
    TaskPlugin=task/none
    MpiDefault=none
    MailProg=/bin/true
    SchedulerParameters=batch_sched_delay=0,sched_interval=1
    SlurmdParameters=config_overrides
    NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost State=UNKNOWN
    PartitionName=boards Nodes=node Default=YES State=UP
    """.formatted(
                        folder, EmptyFleet.freePort(), EmptyFleet.freePort(), System.getProperty("user.name")));
        Files.writeString(folder.resolve("munge.key"), UUID.randomUUID().toString());
        start(
                "munged",
                "--foreground",
                "--force",
                "--socket=munge.socket",
                "--key-file=munge.key",
                "--pid-file=munge.pid",
                "--seed-file=munge.seed");
        Fleet.eventually("munge").until(() -> Files.exists(folder.resolve("munge.socket")));
        start("slurmctld", "-D");
        start("slurmd", "-D", "-N", "node");
    }

    private void start(String daemon, String... arguments) throws IOException {
        var builder = new ProcessBuilder(Stream.concat(Stream.of("/usr/sbin/" + daemon), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(daemon + ".log").toFile());
        builder.environment().putAll(variables());
        daemons.add(builder.start());
    }

    Map<String, String> variables() {
        return Map.of("SLURM_CONF", folder.resolve("slurm.conf").toString(), "PATH", System.getenv("PATH"));
    }

    List<String> run(String... command) throws IOException {
        return new Slurm(variables()).run(command);
    }

    /** The ids of the jobs that wait or run. */
    List<String> jobs() throws IOException {
        return run("squeue", "--noheader", "--format=%i");
    }

    @Override
    public void close() throws IOException {
        try {
            run("scancel", "--partition=boards");
            Fleet.eventually("Slurm's jobs to end").until(() -> jobs().isEmpty());
        } finally {
            daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
        }
    }
}
