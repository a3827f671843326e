package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import dev.ttfleet.coordinator.sweep.spec.OptionsReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** A tree of sources in memory, with short ways to scan and to hook it. */
final class Kernels {
    static final String KERNEL = "k.cpp";

    private final Map<String, byte[]> files = new TreeMap<>();
    private SiteOptions options = SiteOptions.DEFAULT;

    static Kernels of(String source) {
        return new Kernels().with(KERNEL, source);
    }

    static Kernels body(String statements) {
        return of("void kernel_main() {\n" + statements + "\n}\n");
    }

    Kernels with(String path, String source) {
        return with(path, source.getBytes(StandardCharsets.UTF_8));
    }

    Kernels with(String path, byte[] content) {
        files.put(path, content);
        return this;
    }

    Kernels options(String yaml) {
        options = OptionsReader.read(Yaml.read(("sweep: " + yaml).getBytes(StandardCharsets.UTF_8), "job.yaml")
                .required("sweep"));
        return this;
    }

    SiteOptions options() {
        return options;
    }

    List<ActorSites> scan(Kernel... kernels) {
        return SiteFinder.scan(List.of(kernels), options, List.of(), path -> Optional.ofNullable(files.get(path)));
    }

    ActorSites scan(ActorRole role) {
        return scan(new Kernel(Json.word(role), role, KERNEL)).get(0);
    }

    /** The sites but the start, without the part of their names that all in the entry share. */
    List<String> sites(ActorRole role) {
        return scan(role).sites().stream()
                .map(it -> brief(it.name()))
                .filter(it -> !it.equals(Site.START))
                .toList();
    }

    List<String> refusals(ActorRole role) {
        return scan(role).refusals().stream()
                .map(it -> brief(it.name()) + " " + it.reason())
                .toList();
    }

    Map<String, byte[]> edited(List<Delay> delays) {
        var tree = new TreeMap<>(files);
        for (Edit edit : Hooks.edits(delays)) {
            assertThat(edit.original()).isEqualTo(DigestUtils.sha256Hex(files.get(edit.path())));
            tree.put(edit.path(), edit.applyTo(files.get(edit.path())));
        }
        return tree;
    }

    /** The entry's body on one line, with {@code @} for a hook at each site but the start. */
    String hooked(ActorRole role) {
        ActorSites actor = scan(role);
        List<Delay> delays = actor.sites().stream()
                .skip(1)
                .flatMap(site ->
                        site.placements().stream().map(it -> new Delay(actor, site, it, Filler.RISC_NOP, 1, null)))
                .toList();
        String text = new String(edited(delays).get(KERNEL), StandardCharsets.UTF_8);
        return text.substring(text.indexOf("kernel_main() {") + "kernel_main() {".length(), text.lastIndexOf('}'))
                .replaceAll("TTFLEET_DELAY_\\d+", "@")
                .replaceAll("\\s+", " ")
                .strip();
    }

    private static String brief(String name) {
        return name.replace("k.cpp:kernel_main:", "");
    }
}
