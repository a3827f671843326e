package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Dependency;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FixerTest {
    private static final String BUILD = """
            set -e
            [ -d inner/.git ] || git clone -q --no-checkout https://example.invalid/inner inner
            git -C inner fetch -q origin
            git -C inner checkout -q "$(cat pin)"
            mkdir -p out; date +%N >out/stamp
            cmp -s uses inner/api || { echo "$PWD/op.cpp:$$:1: error: API $(cat uses)"; exit 1; }
            """;

    private Duration fixerTimeout = Duration.ofMinutes(1);
    private Rig rig;
    private Checkout inner;
    private Checkout outer;

    @BeforeEach
    void commit(@TempDir Path folder) throws Exception {
        rig = new Rig(folder);
        rig.allowFixer = true;
        // Git must not leave this machine even if a redirect is missing.
        rig.env.put("GIT_ALLOW_PROTOCOL", "file");
        Checkout made = rig.commit("inner", "echo 2 >api");
        inner = new Checkout("https://example.invalid/inner", made.mirror(), made.commit());
        outer = rig.commit("outer", "echo 1 >uses; echo inner/ >.gitignore; echo " + inner.commit() + " >pin");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private Result prepare(String build, String fixer) throws IOException {
        Repair repair = fixer == null
                ? null
                : new Repair(
                        fixer,
                        "READY=yes",
                        fixerTimeout,
                        new Repair.Site("", "inner", inner.commit(), "pin", inner.commit()),
                        outer,
                        "",
                        0);
        var source = new Source(outer, null, Map.of(), null, List.of(new Dependency(inner, "inner")), false, null);
        return rig.prepare(
                new Tree(source, Fixtures.build(build, null, Duration.ofMinutes(1), Map.of()), repair),
                new StopRequest());
    }

    @Test
    void patchHoldsOnlyTheFixersOwnChangeAndTheFolderForgetsIt() throws IOException {
        Result result = prepare(BUILD, """
                set -e; [ "$READY $TTFLEET_COMMIT" = "yes $(cat pin)" ]; grep -q error: "$TTFLEET_BUILD_LOG"; git cat-file -e "$TTFLEET_FIX_REF"
                echo 2 >uses; "$TTFLEET_REBUILD"
                echo new >shim.h; mkdir env; touch env/pyvenv.cfg env/python out/more; echo other >pin; echo 1 >inner/api
                """);
        String patch = result.breakage().fix().patch();
        assertThat(patch).as("%s", rig.log).isNotNull();
        assertThat(patch.lines().filter(line -> line.startsWith("+++"))).containsExactly("+++ b/shim.h", "+++ b/uses");
        assertThat(result.reason()).isEqualTo("the fixer mended the build");

        Result again = prepare(BUILD, null);
        assertThat(again.outcome()).isEqualTo(Outcome.BUILD_FAILED);
        assertThat(again.breakage().signature()).isEqualTo(result.breakage().signature());
    }

    @Test
    void fixerThatMendsNothingYieldsNoPatch() throws IOException {
        assertThat(Stream.of(
                        prepare(BUILD, "echo 1 >inner/api"),
                        prepare(BUILD, "echo x >note"),
                        prepare(BUILD, "echo 2 >uses; exit 3")))
                .allMatch(result -> result.breakage().fix().patch() == null)
                .extracting(Result::reason)
                .containsExactly(
                        "the fixer changed nothing outside the dependency and its pin",
                        "the fixer left the build with the same errors",
                        "the fixer exited with 3");
    }

    @Test
    void patchIsDroppedIfItHoldsASecretOrComesTooLate() throws IOException {
        // A test cannot add to its own environment, so a variable that is always there plays the secret.
        rig.fixerEnv = List.of("PATH");
        Result leaked = prepare(BUILD, "echo 2 >uses; printenv PATH >note");
        fixerTimeout = Duration.ofMillis(1);
        Result late = prepare(BUILD, "echo 2 >uses; sleep 20");

        assertThat(Stream.of(leaked, late))
                .allMatch(result -> result.breakage().fix().patch() == null);
        assertThat(leaked.reason()).isEqualTo("the fixer wrote a value of fixer_env into a file");
        assertThat(late.reason()).startsWith("the fixer did not end within");
    }

    @Test
    void patchThatIsNotUtf8IsRefused() throws IOException {
        Result latin1 = prepare(BUILD, "echo 2 >uses; printf 'caf\\351\\n' >note");
        Result whole = prepare(BUILD, "echo 2 >uses; printf 'caf\\303\\251\\n' >note; printf '\\0\\351' >blob");

        assertThat(latin1.breakage().fix().patch()).isNull();
        assertThat(latin1.reason()).startsWith("the fixer made a patch that is not UTF-8 text");
        assertThat(whole.breakage().fix().patch()).contains("+café\n", "GIT binary patch");
    }

    @Test
    void repositoryWithALongerNameIsLeftAlone() throws IOException {
        assertThat(prepare(
                                "for name in inner.git inner-extras; do git ls-remote --get-url https://example.invalid/$name; done",
                                null)
                        .outcome())
                .isEqualTo(Outcome.COMPLETED);
        assertThat(rig.log)
                .contains("https://example.invalid/inner-extras")
                .doesNotContain("https://example.invalid/inner.git");
    }

    @Test
    void submodulesOfADependencyComeFromTheMirrorsToo() throws Exception {
        Checkout umd = rig.commit("umd", "echo 2 >version");
        Checkout made = rig.commit(
                "inner",
                "mkdir umd; git update-index --add --cacheinfo 160000," + umd.commit() + ",umd;"
                        + " printf '[submodule \"umd\"]\\npath = umd\\nurl = https://example.invalid/umd.git\\n' >.gitmodules");
        inner = inner.at(made.commit());
        rig.submodules.put(inner.commit(), List.of(new Submodule("umd", "umd", umd)));
        outer = rig.commit("outer", "echo 2 >uses; echo " + inner.commit() + " >pin");
        assertThat(prepare(BUILD + "git -C inner submodule update --init; test -f inner/umd/version", null)
                        .outcome())
                .as("%s", rig.log)
                .isEqualTo(Outcome.COMPLETED);
    }

    @Test
    void wrongOrFailedCheckoutIsNoVerdictOnTheCommit() throws IOException {
        assertThat(prepare("git init -q inner", null).reason()).contains("the build left inner at no commit");
        assertThat(prepare("echo \"Failed to checkout tag: 'abc'\"; exit 1", null)
                        .outcome())
                .isEqualTo(Outcome.HOST_FAULT);
    }

    @Test
    void signatureIgnoresPathsLinesOrderAndTheEchoesOfMake() {
        String one = signature(
                "/a/1/op.cpp:3:1: error: no member 'x' in /a/1/y.h:9",
                "gmake[2]: *** [a/build.make:86: op] Error 1",
                "b.o: undefined reference to `f'");
        assertThat(signature(
                        "/tmp/c.o:(.text+0x1f): undefined reference to `f'",
                        "../other.cpp:77:2: error: no member 'x' in /b/y.h:12"))
                .isEqualTo(one);
        assertThat(signature("/a/1/op.cpp:3:1: error: no member 'z' in /a/1/y.h:9", "b.o: undefined reference to `f'"))
                .isNotEqualTo(one);
    }

    private static String signature(String... lines) {
        var errors = new BuildErrors();
        List.of(lines).forEach(errors::take);
        return errors.breakage().signature();
    }
}
