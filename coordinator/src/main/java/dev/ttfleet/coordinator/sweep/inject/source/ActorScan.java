package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.Code;
import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Names;
import dev.ttfleet.coordinator.sweep.inject.cpp.Routine;
import dev.ttfleet.coordinator.sweep.inject.cpp.Statement;
import dev.ttfleet.coordinator.sweep.inject.cpp.Use;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Refusal;
import dev.ttfleet.coordinator.sweep.model.Site;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one actor's sites and refusals out of the calls that it can reach. */
final class ActorScan {
    private final Program program;
    private final Reach reach;
    private final Names names;
    private final List<Placement> placements;
    private final List<Site> sites = new ArrayList<>();
    private final List<Site> added = new ArrayList<>();
    private final List<Refusal> refusals = new ArrayList<>();

    ActorScan(Program program, List<Placement> placements) {
        this.program = program;
        this.reach = new Reach(program, program.entries(), program.compiled());
        this.names = new Names(program.files().keySet());
        this.placements = placements;
        reach.calls().forEach(it -> names.count(it.routine(), token(it.use())));
        reach.routines().forEach(routine -> reach.unparsed(routine).forEach(it -> names.count(routine, it)));

        program.entries().forEach(this::start);
        // Calls in one statement share its hook, which the last of them to end gives its name.
        var byStatement = new LinkedHashMap<List<Object>, Reach.Call>();
        for (Reach.Call call : reach.calls()) {
            List<Object> key = List.of(call.routine(), call.use().statement(), call.answer());
            byStatement.merge(key, call, (a, b) -> a.use().end() > b.use().end() ? a : b);
        }
        byStatement.values().forEach(this::call);
        for (Routine routine : reach.routines()) {
            for (CppToken call : reach.unparsed(routine)) {
                refuse(names.of(routine, call), routine, call.line(), "in an #if arm that leaves a bracket open");
            }
        }
        List<Reach.Call> hidden = reach.behindOperators();
        hidden.forEach(it -> names.count(it.routine(), token(it.use())));
        for (Reach.Call call : hidden) {
            CppToken token = token(call.use());
            refuse(
                    names.of(call.routine(), token),
                    call.routine(),
                    token.line(),
                    "behind an overloaded operator whose use does not show; add the statement that uses it by line");
        }
    }

    List<Site> sites() {
        return sites;
    }

    boolean missedHeaders() {
        return !program.missing().isEmpty();
    }

    Kernel kernel() {
        return program.kernel();
    }

    /** Adds the statement at a line, whatever the job's patterns say. False if the actor reaches none there. */
    boolean add(String file, int line) {
        Routine owner = null;
        Statement best = null;
        for (Routine routine : reach.routines()) {
            Code code = routine.code();
            for (Statement statement :
                    routine.file().equals(file) ? program.body(routine).statements() : List.<Statement>of()) {
                int first = code.token(statement.first()).line();
                boolean compound = code.is(statement.first(), "if", "for", "while", "do", "switch");
                boolean holds = first <= line
                        && line
                                <= (compound
                                        ? first
                                        : code.token(statement.last()).line());
                if (holds && (best == null || first > code.token(best.first()).line())) {
                    owner = routine;
                    best = statement;
                }
            }
        }
        if (owner == null || best == null) {
            return false;
        }
        int from = owner.code().token(best.first()).from();
        Optional<Site> found = sites.stream()
                .filter(it -> it.file().equals(file) && it.from() == from && it.to() > from)
                .findFirst();
        if (found.isEmpty()) {
            found = site(names.ofLine(owner, line), owner, best, line, Site.Priority.ANCHOR, placements);
            found.ifPresent(sites::add);
        }
        found.ifPresent(added::add);
        return true;
    }

    ActorSites result(Predicate<String> wanted) {
        List<Site> kept = sites.stream()
                .filter(it -> added.contains(it) || wanted.test(it.name()))
                .toList();
        var files = new TreeMap<String, ActorSites.Original>();
        Stream.concat(Stream.of(kernel().file()), kept.stream().map(Site::file))
                .forEach(path -> files.put(
                        path, Objects.requireNonNull(program.files().get(path)).original()));
        return new ActorSites(kernel(), program.llkTest(), kept, refusals, files, program.missing());
    }

    private void start(Routine entry) {
        CppToken brace = entry.code().token(entry.from() - 1);
        String name = Names.numbered(Site.START, sites.size());
        sites.add(new Site(
                name,
                entry.file(),
                brace.line(),
                brace.to(),
                brace.to(),
                false,
                Site.Priority.ANCHOR,
                List.of(Placement.AFTER)));
    }

    private void call(Reach.Call call) {
        Routine routine = call.routine();
        Use use = call.use();
        String name = names.of(routine, token(use));
        Optional<String> problem = call.answer() == SyncCalls.Answer.UNKNOWN_RECEIVER
                ? Optional.of("its receiver's type does not show; if it synchronises, add it by line")
                : macroProblem(routine, use);
        if (problem.isPresent()) {
            refuse(name, routine, token(use).line(), problem.get());
            return;
        }
        var wanted = new ArrayList<>(placements);
        if (reach.repeatsCallers(routine, use.statement())) {
            boolean alone = program.body(routine).statements().size() == 1;
            wanted.removeIf(it -> alone || it == Placement.AFTER);
        }
        if (!wanted.isEmpty()) {
            Site.Priority priority = program.vocabulary().isAnchor(use.name())
                    ? Site.Priority.ANCHOR
                    : reach.onlyAtStartUp(routine) ? Site.Priority.START_UP : Site.Priority.ORDINARY;
            site(name, routine, use.statement(), token(use).line(), priority, wanted)
                    .ifPresent(sites::add);
        }
    }

    private Optional<Site> site(
            String name,
            Routine routine,
            Statement statement,
            int line,
            Site.Priority priority,
            List<Placement> wanted) {
        List<Placement> possible = wanted.stream()
                .filter(it -> it == Placement.BEFORE || statement.noHookAfter() == null)
                .toList();
        Optional<String> problem = reach.recording(routine, statement)
                .or(() -> placeProblem(routine))
                .or(() -> Optional.ofNullable(statement.noHook()))
                .or(() -> program.body(routine).uses().stream()
                        .filter(it -> it.statement().equals(statement))
                        .flatMap(it -> macroProblem(routine, it).stream())
                        .findFirst());
        if (problem.isPresent() || possible.isEmpty()) {
            refuse(
                    name,
                    routine,
                    line,
                    problem.orElse(statement.noHookAfter() + "; only a hook before it is possible"));
            return Optional.empty();
        }
        int from = routine.code().token(statement.first()).from();
        int to = routine.code().token(statement.last()).to();
        return Optional.of(new Site(name, routine.file(), line, from, to, statement.braces(), priority, possible));
    }

    private Optional<String> placeProblem(Routine routine) {
        if (!program.llkTest() && program.isFirmware(routine.file())) {
            return Optional.of("in a header that the firmware includes before the kernel; add its caller by line");
        }
        boolean constant = routine.declares("constexpr") || routine.declares("consteval");
        return constant ? Optional.of("in a constexpr function") : Optional.empty();
    }

    /** Braces round a macro's use would draw all its statements under a condition that now governs only the first. */
    private Optional<String> macroProblem(Routine routine, Use use) {
        for (Routine macro : program.targets(routine, use)) {
            Code code = macro.code();
            if (!macro.isMacro()) {
                continue;
            }
            if (IntStream.range(0, code.size())
                    .anyMatch(at -> code.partner(at) == at && (code.opens(at) || code.closes(at)))) {
                return Optional.of("in a macro that leaves a bracket open");
            }
            boolean several = code.find(macro.from(), macro.end(), ";") < macro.end() - 1;
            if (use.statement().braces() && (several || code.is(macro.from(), "if"))) {
                return Optional.of("in a macro of several statements, under a condition or loop that has no braces");
            }
        }
        return Optional.empty();
    }

    private void refuse(String name, Routine routine, int line, String reason) {
        // The line table may have only the first line of a statement.
        Code code = routine.code();
        int first = program.body(routine).statements().stream()
                .filter(it -> code.token(it.first()).line() <= line
                        && line <= code.token(it.last()).line())
                .mapToInt(it -> code.token(it.first()).line())
                .max()
                .orElse(line);
        if (program.input().mayHaveCompiled(routine.file(), first, line)) {
            refusals.add(new Refusal(name, routine.file(), line, reason));
        }
    }

    private static CppToken token(Use use) {
        return use.code().token(use.at());
    }
}
