package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Discovery.Omitted;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Asks the compiler which sites exist. One compile has a label in place of every hook, which adds no instruction. A site whose
 * label is in no binary is dead, and sites whose labels share all their addresses are one site.
 */
public final class Labels {

    private static final String TABLE = "table";

    public record Sifted(List<ActorSites> actors, List<Omitted> omitted) {}

    private Labels() {}

    public static List<Edit> edits(List<ActorSites> actors) {
        var hooks = new ArrayList<Hooks.Hook>();
        for (ActorSites actor : actors) {
            for (Site site : actor.sites()) {
                for (Placement placement : site.placements()) {
                    String label = Compiled.Image.LABEL_PREFIX + label(actor, site, placement) + "_%=:";
                    hooks.add(new Hooks.Hook(actor, site, placement, Hooks.ASM + label + "\" ::);", null, ""));
                }
            }
        }
        for (ActorSites actor : actors) {
            actor.sites().stream()
                    .limit(1)
                    .forEach(site -> hooks.add(new Hooks.Hook(
                            actor,
                            site,
                            site.placements().get(0),
                            Hooks.ASM + ".set " + Compiled.Image.LABEL_PREFIX + TABLE
                                    + "_%=, %0\" :: \"i\"(MEM_LLK_DEBUG_BASE));",
                            null,
                            " && defined(MEM_LLK_DEBUG_BASE) && MEM_LLK_DEBUG_SIZE >= " + 4 * HookTable.MOST_HOOKS)));
        }
        return Hooks.place(hooks);
    }

    /** Where in L1 live hooks can keep their words, if this tt-metal has such a place. */
    public static Optional<Long> tableAddress(List<Compiled.Image> labelled) {
        return labelled.stream()
                .flatMap(it -> it.labels().getOrDefault(TABLE, List.of()).stream())
                .findFirst();
    }

    /** The same in every job, so that a binary that an earlier job left in a cache can only keep a site, and never drop one. */
    private static String label(ActorSites actor, Site site, Placement placement) {
        return DigestUtils.sha256Hex(Json.bytes(List.of(actor.kernel(), site.name(), placement)))
                .substring(0, 16);
    }

    /** An actor keeps all its sites if none of its labels shows, since then the edits may not have reached the compiler. */
    public static Sifted sift(List<ActorSites> actors, List<Compiled.Image> labelled) {
        var omitted = new ArrayList<Omitted>();
        var sifted = new ArrayList<ActorSites>();
        for (ActorSites actor : actors) {
            var lost = new ArrayList<Omitted>();
            List<Site> live = live(actor, labelled, lost);
            sifted.add(live.isEmpty() ? actor : actor.with(live));
            omitted.addAll(live.isEmpty() ? List.of() : lost);
        }
        return new Sifted(sifted, omitted);
    }

    private static List<Site> live(ActorSites actor, List<Compiled.Image> labelled, List<Omitted> omitted) {
        // An address goes to the most telling name: an anchor's, and else the outermost call's, which the scan meets
        // last.
        var ranked = new ArrayList<>(actor.sites());
        Collections.reverse(ranked);
        ranked.sort(
                Comparator.comparing((Site it) -> !it.name().equals(Site.START)).thenComparing(Site::priority));
        var owners = new HashMap<List<Set<Long>>, Site>();
        var kept = new HashMap<Site, Site>();
        for (Site site : ranked) {
            var placements = new ArrayList<Placement>();
            String sameAs = null;
            for (Placement placement : site.placements()) {
                String label = label(actor, site, placement);
                List<Set<Long>> addresses = labelled.stream()
                        .map(image -> Set.copyOf(image.labels().getOrDefault(label, List.of())))
                        .toList();
                if (addresses.stream().anyMatch(it -> !it.isEmpty())) {
                    Site owner = owners.putIfAbsent(addresses, site);
                    if (owner == null) {
                        placements.add(placement);
                    } else {
                        sameAs = owner.name();
                    }
                }
            }
            if (placements.isEmpty()) {
                omitted.add(new Omitted(actor.kernel().actor(), site.name(), sameAs));
            } else {
                kept.put(site, site.with(placements));
            }
        }
        return actor.sites().stream()
                .flatMap(site -> Stream.ofNullable(kept.get(site)))
                .toList();
    }
}
