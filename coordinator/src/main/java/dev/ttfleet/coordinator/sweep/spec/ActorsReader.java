package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.sweep.inject.manual.DefineLines;
import dev.ttfleet.coordinator.sweep.model.Actor;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.ManualHooks;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads {@code sweep.actors}, and checks it against the kernels' text. */
public final class ActorsReader {
    private static final int MOST_ACTORS = 64;
    private static final int MOST_POSITIONS = 1000;
    private static final int LONGEST_NAME = 100;

    private final Map<Actor, Value> entries = new LinkedHashMap<>();

    /** Throws {@code BadInputException}. */
    public ActorsReader(Value actors) {
        Map<String, Value> listed = actors.entries();
        if (listed.isEmpty() || listed.size() > MOST_ACTORS) {
            throw actors.refuse(
                    "must list from 1 to " + MOST_ACTORS + " actors, such as math: {file: kernels/compute.cpp}");
        }
        var read = new LinkedHashMap<Actor, Value>();
        listed.forEach((name, entry) -> {
            Actor actor = actor(name, entry.only("file", "role", "positions"));
            for (Actor earlier : read.keySet()) {
                if (NamedDelay.safe(earlier.name()).equals(NamedDelay.safe(actor.name()))
                        || (earlier.role() == actor.role() && earlier.file().equals(actor.file()))) {
                    throw entry.refuse("is the same actor as " + earlier.name() + "; list each once");
                }
            }
            read.put(actor, entry);
        });
        read.entrySet().stream()
                .sorted(Comparator.comparing(it -> it.getKey().role()))
                .forEach(it -> entries.put(it.getKey(), it.getValue()));
    }

    private static Actor actor(String typed, Value entry) {
        String name = checked(typed, entry).toLowerCase(Locale.ROOT);
        List<String> roles = Stream.of(ActorRole.values()).map(Json::word).toList();
        ActorRole role = entry.optional("role")
                .map(it -> it.choice(ActorRole.class))
                .or(() -> Stream.of(ActorRole.values())
                        .filter(it -> Json.word(it).equals(name))
                        .findFirst())
                .orElseThrow(() -> entry.refuse("is no known actor; " + Nearest.hint(name, roles)
                        + " An actor with a name of its own needs a role, as in {role: reader, file: ...}"));
        return new Actor(name, role, entry.required("file").pathInTree());
    }

    private static String checked(String name, Value where) {
        if (name.isBlank() || name.length() > LONGEST_NAME || name.contains(":")) {
            throw where.refuse("needs a name of 1 to " + LONGEST_NAME + " characters, with no colon");
        }
        return name;
    }

    /** The actors to scan for sites. */
    public List<Kernel> kernels(Function<String, Optional<byte[]>> files) {
        var kernels = new ArrayList<Kernel>();
        entries.forEach((actor, entry) -> {
            if (entry.optional("positions").isPresent()) {
                throw entry.required("positions")
                        .refuse(
                                "is for hand-placed hooks; add hooks: manual, or leave it out and let the sites be found");
            }
            content(actor, entry, files);
            kernels.add(new Kernel(actor.name(), actor.role(), actor.file()));
        });
        return kernels;
    }

    ManualHooks manualHooks(Function<String, Optional<byte[]>> files) {
        var hooked = new ArrayList<ManualHooks.Hooked>();
        var read = new TreeMap<String, ManualHooks.HookedFile>();
        entries.forEach((actor, entry) -> {
            ManualHooks.HookedFile file =
                    read.computeIfAbsent(actor.file(), path -> DefineLines.in(path, content(actor, entry, files)));
            List<String> lacking = file.lacks(actor.role());
            if (!lacking.isEmpty()) {
                throw entry.required("file")
                        .refuse("is " + actor.file() + ", which has no #define of " + String.join(", ", lacking)
                                + "; with hooks: manual the " + Json.word(actor.role())
                                + "'s file needs them. Add them, or use hooks: auto");
            }
            hooked.add(new ManualHooks.Hooked(actor, positions(entry.required("positions"))));
        });
        return new ManualHooks(hooked, List.copyOf(read.values()));
    }

    private static byte[] content(Actor actor, Value entry, Function<String, Optional<byte[]>> files) {
        return files.apply(actor.file())
                .orElseThrow(() -> entry.required("file")
                        .refuse("is " + actor.file()
                                + ", and the source has no such file; give its path from the tree's root"));
    }

    private static List<String> positions(Value list) {
        List<Value> items = list.list();
        if (items.isEmpty() || items.size() > MOST_POSITIONS) {
            throw list.refuse("must name from 1 to " + MOST_POSITIONS + " positions, in the order of their numbers");
        }
        var byId = new LinkedHashMap<String, String>();
        for (Value item : items) {
            String earlier = byId.putIfAbsent(NamedDelay.safe(checked(item.text(), item)), item.text());
            if (earlier != null) {
                throw item.refuse(
                        "cannot be told from the earlier position " + earlier + "; give each a name of its own");
            }
        }
        return List.copyOf(byId.values());
    }
}
