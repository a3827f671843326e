package dev.ttfleet.coordinator.scale;

import java.io.IOException;
import java.util.List;

/** A coordinator's costs with a very large job and a long past, beside the same at a tenth. See bench/README.md. */
public final class LargeJob {
    private LargeJob() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        long points = arguments.length > 0 ? Long.parseLong(arguments[0]) : 100_000;
        List<Figures.Figure> tenth = LargeJobRun.measure(points / 10);
        List<Figures.Figure> full = LargeJobRun.measure(points);
        System.out.println("| Measure | A tenth | Full size | Target | Holds |\n|---|---|---|---|---|");
        for (int row = 0; row < full.size(); row++) {
            Figures.Figure figure = full.get(row);
            Figures.Reach reach = figure.reach();
            System.out.printf(
                    "| %s | %s | %s | %s | %s |%n",
                    figure.measure(),
                    tenth.get(row).text(),
                    figure.text(),
                    reach == null ? "" : reach.text(),
                    reach == null
                            ? ""
                            : LargeFleet.holds(reach.holds().test(tenth.get(row).value(), figure.value())));
        }
    }
}
