package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns delays into edits. A hook is a macro's name beside the site's statement. The head of the actor's own kernel
 * defines it for the actor's own processor; for all other code it expands to nothing, so that code stays as it was.
 */
public final class Hooks {
    /** Extended asm clobbers no memory, and "inline" keeps its size out of the compiler's inlining decisions. */
    static final String ASM = "__asm__ __volatile__ __inline__(\"";

    private Hooks() {}

    /** The edits for all of these delays at once, one for each file, in order of path. None if every count is 0. */
    public static List<Edit> edits(List<Delay> delays) {
        return place(delays.stream()
                .filter(it -> it.count() > 0 || it.core() != null)
                .map(it -> new Hook(it.actor(), it.site(), it.placement(), statement(it), it.core(), ""))
                .toList());
    }

    /** A statement for one actor to run at a site: on one core, or on all if that is null. {@code condition} is added to its {@code #if}. */
    record Hook(
            ActorSites actor,
            Site site,
            Placement placement,
            String statement,
            @Nullable TensixCore core,
            String condition) {}

    static List<Edit> place(List<Hook> hooks) {
        var files = new TreeMap<String, Changes>();
        int number = 0;
        for (Hook hook : hooks) {
            number++;
            String macro = "TTFLEET_DELAY_" + number;
            Changes kernel = changes(files, hook.actor(), hook.actor().kernel().file());
            Changes hooked = changes(files, hook.actor(), hook.site().file());
            kernel.definitions.append(definition(macro, hook));
            hooked.fallbacks.append("#ifndef " + macro + "\n#define " + macro + "\n#endif\n");
            hooked.hook(macro, hook.site(), hook.placement());
        }
        return files.values().stream().map(Changes::edit).toList();
    }

    private static Changes changes(Map<String, Changes> files, ActorSites actor, String path) {
        return files.computeIfAbsent(
                path,
                unused -> new Changes(path, Objects.requireNonNull(actor.files().get(path))));
    }

    private static String definition(String macro, Hook hook) {
        Kernel kernel = hook.actor().kernel();
        var text = new StringBuilder("#if " + guard(kernel, hook.actor().llkTest()) + hook.condition() + "\n");
        String statement = hook.statement();
        TensixCore core = hook.core();
        if (core != null) {
            if (kernel.role().compute() && !hook.site().file().equals(kernel.file())) {
                // The compute API declares these only after it has included the LLK headers.
                text.append("inline unsigned char get_absolute_logical_x();\n");
                text.append("inline unsigned char get_absolute_logical_y();\n");
            }
            statement = "{ if (::get_absolute_logical_x() == " + core.x() + " && ::get_absolute_logical_y() == "
                    + core.y() + ") { " + statement + " } }";
        }
        return text + "#undef " + macro + "\n#define " + macro + " " + statement + "\n#endif\n";
    }

    private static String guard(Kernel kernel, boolean llkTest) {
        if (kernel.role().compute()) {
            return llkTest
                    ? "defined(LLK_TRISC_" + kernel.role() + ")"
                    : "defined(COMPILE_FOR_TRISC) && COMPILE_FOR_TRISC == "
                            + kernel.role().thread();
        }
        String processor = kernel.processor();
        return processor == null
                ? "!defined(COMPILE_FOR_TRISC)"
                : "defined(COMPILE_FOR_" + processor.toUpperCase(Locale.ROOT) + ")";
    }

    private static String statement(Delay delay) {

        Filler filler = delay.filler();
        if (delay.count() == 0) {
            return ASM + "\" ::);";
        }
        if (filler == null) {
            return (delay.actor().llkTest() ? "::ckernel::wait(" : "riscv_wait(") + delay.count() + ");";
        }
        String repeat = ASM + ".rept " + delay.count() + "\\n";
        return filler.tensix()
                ? repeat + ".ttinsn %0\\n.endr\" :: \"i\"(" + filler.code() + "));"
                : repeat + filler.code().replace("%", "%%") + "\\n.endr\" ::);";
    }

    private record Insertion(int offset, boolean opens, int statementLength, String text) {}

    private static final class Changes {
        /** At one offset, statements end before others start, and inner ones stay inside outer ones. */
        private static final Comparator<Insertion> ORDER = Comparator.comparingInt(Insertion::offset)
                .thenComparing(Insertion::opens)
                .thenComparingInt(it -> it.opens() ? -it.statementLength() : it.statementLength());

        private final StringBuilder definitions = new StringBuilder();
        private final StringBuilder fallbacks = new StringBuilder();
        private final List<Insertion> insertions = new ArrayList<>();
        private final String path;
        private final ActorSites.Original original;

        Changes(String path, ActorSites.Original original) {
            this.path = path;
            this.original = original;
        }

        void hook(String macro, Site site, Placement placement) {
            String opening = (site.braces() ? "{ " : "") + (placement == Placement.BEFORE ? " " + macro + " " : "");
            String closing = (placement == Placement.AFTER ? " " + macro + " " : "") + (site.braces() ? " }" : "");
            int length = site.to() - site.from();
            insertions.add(new Insertion(site.from(), true, length, opening));
            insertions.add(new Insertion(site.to(), false, length, closing));
        }

        Edit edit() {
            var splices = new ArrayList<Edit.Splice>();
            splices.add(new Edit.Splice(original.head(), 0, definitions.toString() + fallbacks + "#line 1\n"));
            insertions.stream()
                    .filter(it -> !it.text().isEmpty())
                    .sorted(ORDER)
                    .forEach(it -> splices.add(new Edit.Splice(it.offset(), 0, it.text())));
            return new Edit(path, original.sha256(), splices);
        }
    }
}
