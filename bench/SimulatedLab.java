import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The demo's simulated hosts and op, without its fleet: {@code SimulatedLab FOLDER HOST...}. It prints a line once they
 * are there, and plays the driver until its standard input closes.
 */
public final class SimulatedLab {
    private SimulatedLab() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        try (var lab = new Lab(folder)) {
            for (int i = 1; i < arguments.length; i++) {
                lab.addHost(arguments[i], SimulatedHost.Card.N150, 2, "6.2.1");
            }
            UntilizeStory.repository(folder.resolve("untilize"));
            System.out.println("ready");
            System.in.readAllBytes();
        }
    }
}
