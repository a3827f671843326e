package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.Inspection;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.host.DataFolder;
import dev.ttfleet.agent.process.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One examination of a host. Checks are handed over as they are made, since some take seconds. For one thread. */
public final class Doctor implements AutoCloseable {
    private final DoctorOptions options;
    private final Path scratch;
    private final Consumer<Diagnosis> out;
    private final Processes processes;
    private final Inspection inspection;

    /** Asked before a reset. */
    public interface Consent {
        /** Empty for a yes, and otherwise why there was none. */
        Optional<String> refusal(String question);
    }

    /** Writes only in {@code scratch}, which the caller deletes. */
    public Doctor(DoctorOptions options, Path scratch, Consumer<Diagnosis> out) throws IOException {
        this.options = options;
        this.scratch = scratch;
        this.out = out;
        this.processes = Processes.open(scratch, null, null);
        this.inspection = new Inspection(options.name(), options.config(), scratch, processes, options.environment());
    }

    /** Makes the checks that are safe at any time, and returns the boards. */
    public List<Sighting> examine() {
        AgentConfig config = options.config();
        Path data = options.data();
        Optional<String> agent = data == null ? Optional.empty() : DataFolder.user(data);
        var driver = new DriverChecks(config, inspection);
        driver.driver().forEach(out);
        List<Sighting> boards = inspection.survey();
        List<Card> cards = boards.stream().map(Sighting::card).toList();
        out.accept(driver.smi(cards));
        var boardChecks = new BoardChecks(config, inspection, boards);
        // Another user's folder does not show which agent has it.
        boolean named = data != null && Files.isWritable(DiskChecks.nearest(data));
        boardChecks.boards(named, agent.orElse(null)).forEach(out);
        boardChecks.resets().forEach(out);
        var memory = new MemoryChecks(config.systemRoot(), inspection.nodes().keySet());
        memory.hugepages().forEach(out);
        memory.shared().forEach(out);
        new PermissionChecks(options, inspection.nodes().values()).run().forEach(out);
        out.accept(ProgramCheck.of(inspection.tools()));
        new DiskChecks(config.disk(), cards).run(data).forEach(out);
        Duration skew =
                new PortChecks(options, scratch, data == null ? inspection.anyAgent() : agent.isPresent(), out).run();
        out.accept(ClockCheck.of(skew, config.systemRoot(), inspection.tools()));
        return boards;
    }

    /**
     * Tries on an idle host what ttfleet takes for granted about the cards and their tools.
     *
     * @param board the one whose group is reset; null for the first
     * @param log takes the lines of the reset
     */
    public void tryHardware(List<Sighting> boards, @Nullable String board, Consent consent, Consumer<String> log) {
        new HardwareChecks(options.config(), inspection, boards, out).run(board, consent, log);
    }

    /** Looks in a tt-metal checkout, if one is named, for the texts and variables that verdicts rest on. */
    public void readMetal(@Nullable Path checkout) throws IOException {
        MetalTexts.check(checkout).forEach(out);
    }

    @Override
    public void close() {
        processes.close();
    }
}
