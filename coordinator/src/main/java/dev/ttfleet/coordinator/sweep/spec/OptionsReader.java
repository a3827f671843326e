package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.sweep.inject.cpp.Vocabulary;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@link SiteOptions} from a job file. */
public final class OptionsReader {
    private static final Pattern CALL = Pattern.compile("(\\w+::|\\w*\\.)?[\\w*]*\\w[\\w*]*");
    private static final Pattern NAME = Pattern.compile("\\w{1,40}");
    private static final Pattern ONE_INSTRUCTION = Pattern.compile("[\\w .,()%+\\-]{1,200}");
    private static final Pattern CONSTANT = Pattern.compile("[\\w ,:()<>|&~+\\-]{1,400}");

    private OptionsReader() {}

    public static SiteOptions read(Value sweep) {
        Optional<Value> sites = sweep.optional("sites").map(it -> it.only("keep", "drop", "add"));
        List<Placement> placements = each(sweep.optional("placements"), it -> it.choice(Placement.class));
        return new SiteOptions(
                each(sweep.optional("include_dirs"), Value::pathInTree),
                each(sites.flatMap(it -> it.optional("keep")), Value::text),
                each(sites.flatMap(it -> it.optional("drop")), Value::text),
                each(sites.flatMap(it -> it.optional("add")), OptionsReader::line),
                sweep.optional("vocabulary").map(OptionsReader::words).orElse(List.of()),
                sweep.optional("fillers").map(OptionsReader::fillers).orElse(List.of()),
                placements.isEmpty() ? List.of(Placement.AFTER) : placements);
    }

    private static <T> List<T> each(Optional<Value> list, Function<Value, T> reader) {
        return list.stream()
                .flatMap(it -> it.list().stream())
                .map(reader)
                .distinct()
                .toList();
    }

    private static SiteOptions.Line line(Value value) {
        value.only("actor", "file", "line");
        return new SiteOptions.Line(
                value.optional("actor").map(Value::text).orElse(null),
                value.required("file").pathInTree(),
                value.required("line").integer(1, Integer.MAX_VALUE));
    }

    private static List<SiteOptions.Word> words(Value vocabulary) {
        var words = new ArrayList<SiteOptions.Word>();
        if (vocabulary.isMap()) {
            vocabulary.entries().forEach((call, roles) -> words.add(word(call, roles, roles(roles))));
        } else {
            vocabulary.list().forEach(call -> words.add(word(call.text(), call, List.of(ActorRole.values()))));
        }
        return words;
    }

    private static SiteOptions.Word word(String call, Value where, List<ActorRole> roles) {
        if (!CALL.matcher(call).matches()) {
            throw where.refuse("names no call: write name, Scope::name, .method or Type.method, not " + call);
        }
        return new SiteOptions.Word(call, roles);
    }

    private static List<ActorRole> roles(Value list) {
        var roles = new TreeSet<ActorRole>();
        for (Value item : list.list()) {
            roles.addAll(Vocabulary.group(item.text()).orElseGet(() -> List.of(item.choice(ActorRole.class))));
        }
        if (roles.isEmpty()) {
            throw list.refuse("names no role; give unpack, math, pack, reader, writer, compute, dataflow or any");
        }
        return List.copyOf(roles);
    }

    private static List<Filler> fillers(Value list) {
        var fillers = new LinkedHashMap<String, Filler>();
        for (Value item : list.list()) {
            for (Filler filler : item.isMap() ? List.of(own(item)) : builtIn(item)) {
                Filler earlier = fillers.putIfAbsent(filler.name(), filler);
                if (earlier != null && !earlier.equals(filler)) {
                    throw item.refuse("has two fillers called " + filler.name());
                }
            }
        }
        return List.copyOf(fillers.values());
    }

    private static List<Filler> builtIn(Value item) {
        String name = item.text();
        List<Filler> found = Filler.BUILT_IN.stream()
                .filter(it -> name.equalsIgnoreCase("all") || it.name().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            throw item.refuse("has no filler called " + name + "; choose from "
                    + Filler.BUILT_IN.stream().map(Filler::name).collect(Collectors.joining(", "))
                    + " and all, or give your own as {name: NAME, tensix: WORD} or {name: NAME, risc: INSTRUCTION}");
        }
        return found;
    }

    private static Filler own(Value item) {
        item.only("name", "tensix", "risc", "roles");
        String name = matching(item.required("name"), NAME, "must be letters, digits and underscores");
        if (Filler.BUILT_IN.stream().anyMatch(it -> it.name().equalsIgnoreCase(name))) {
            throw item.required("name").refuse("is a built-in filler's; choose another");
        }
        boolean tensix = item.optional("tensix").isPresent();
        if (tensix == item.optional("risc").isPresent()) {
            throw item.refuse("needs either tensix, an instruction's word, or risc, a line of assembly");
        }
        String code = tensix
                ? matching(item.required("tensix"), CONSTANT, "must be a C++ constant, such as TT_OP_DMANOP")
                : matching(item.required("risc"), ONE_INSTRUCTION, "must be one RISC-V instruction, such as fence");
        List<ActorRole> able = (tensix ? Filler.TTI_NOP : Filler.RISC_NOP).roles();
        List<ActorRole> roles = item.optional("roles").map(OptionsReader::roles).orElse(able);
        if (!able.containsAll(roles)) {
            throw item.required("roles").refuse("can only be compute threads: no other issues Tensix instructions");
        }
        return new Filler(name, tensix, code, roles);
    }

    private static String matching(Value value, Pattern pattern, String problem) {
        if (!pattern.matcher(value.text()).matches()) {
            throw value.refuse(problem);
        }
        return value.text();
    }
}
