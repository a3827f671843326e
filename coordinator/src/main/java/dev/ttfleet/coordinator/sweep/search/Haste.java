package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Rate;
import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.Rules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Shortens the way to a lane's first finding while no baseline has failed, since a hit is then most likely real. */
final class Haste {
    /** The benches that are lent to a panel. */
    private final Set<Bench> lent = new HashSet<>();

    static boolean befits(Case waiting, Dossier dossier) {
        Control control = dossier.control();
        return control.rules().since(Rules.JOINT)
                && control.total().failures() == 0
                && dossier.findings().isEmpty()
                && !waiting.begun()
                && !waiting.unconditional()
                && waiting.home().tally().runs() > 0
                && waiting.point().measurement().tally().failures() > 0;
    }

    /**
     * Chooses how a case that has just begun is sped up.
     *
     * @param busy the benches that have cases of their own
     */
    void speedUp(Case begun, Dossier dossier, Check.Standard standard, Set<Bench> busy) {
        Tally hit = begun.point().measurement().tally();
        Symptom symptom = Symptom.commonest(hit).orElseThrow();
        Bench home = begun.home();
        int runs = Check.RUNS_A_ROUND;
        var expected = new Rate(runs * symptom.in(hit) / hit.runs(), runs);
        if (symptom != Symptom.HANG && expected.chanceAbove(symptom.rate(home.tally())) < standard.level(symptom)) {
            begun.checkOn(home).runAheadOfBaseline();
        } else if (symptom.in(hit) == hit.failures() && dossier.openCases() == 1) {
            List<Bench> free = dossier.control().healthy().stream()
                    .filter(it -> !it.equals(home) && !it.givenUp() && !busy.contains(it) && !lent.contains(it))
                    .toList();
            int others = Math.min(free.size(), Panel.seats(symptom, hit, standard.level(symptom)) - 1);
            if (others > 0) {
                int start = Math.floorMod(begun.point().id().hashCode(), free.size());
                List<Bench> chosen = IntStream.range(start, start + others)
                        .mapToObj(it -> free.get(it % free.size()))
                        .toList();
                lent.addAll(chosen);
                begun.convene(symptom, chosen);
            }
        }
    }

    void dissolve(Panel panel) {
        panel.checks().forEach(it -> it.sitOn(null));
        panel.lent().forEach(it -> lent.remove(it.bench()));
    }
}
