package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ttfleet.cli.Manual;
import dev.ttfleet.cli.command.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball and the .deb, unpacked away from the checkout. bench/deploy-guide installs them and runs the services. */
class PackagesIT {
    @TempDir
    static Path folder;

    private static Bash bash;

    @BeforeAll
    static void unpackTheTarball() throws IOException {
        assumeTrue(
                System.getenv("TTFLEET_TARBALL") != null || "true".equals(System.getenv("CI")),
                "-Dquick makes no packages");
        String path = folder.resolve("on path") + ":" + System.getenv("PATH");
        bash = new Bash(folder, Map.of("PATH", path, "TMPDIR", folder.toString(), "LC_ALL", "C.UTF-8"));
        bash.out("""
                mkdir 'my opt' 'on path'
                tar -xzf "$TTFLEET_TARBALL" -C 'my opt' --strip-components 1
                ln -s '../my opt/bin/ttfleet' 'on path/ttfleet'
                """);
    }

    @Test
    void theTarballRunsACoordinatorAndItsClientThroughASymlink() throws IOException {
        assertThat(bash.out("""
                ttfleet coordinator --data data --port 0 --cluster-port 0 >ready &
                trap 'kill $!; wait' EXIT
                until grep -qs TTFLEET_SERVER ready; do kill -0 $!; sleep 0.1; done
                eval "$(grep TTFLEET_SERVER ready)"
                ttfleet lab op --boards 0
                ttfleet submit op/untilize.yaml --dry-run
                """)).contains("would run 100 points");
        assertThat(bash.out("ls 'my opt'").lines())
                .contains("LICENSE", "NOTICE", "README.md", "deploy", "docs", "examples");
        assertThat(Manual.brokenLinks(folder.resolve("my opt"))).isEmpty();
        assertThat(bash.out("tar -tvzf \"$TTFLEET_TARBALL\" --numeric-owner").lines())
                .allMatch(it -> it.matches(".rw.r-.r-. 0/0 .*"));
    }

    /** The .deb has the same {@code bin} and {@code lib}, as the next test shows. */
    @Test
    void theInstalledDemoFindsWhatWasPlanted() throws IOException {
        assertThat(bash.out("ttfleet demo"))
                .contains("Accumulate matmul partials in bfloat16", "All of this was simulated");
    }

    @Test
    void theDebHoldsTheSameProgramAndOwnsNoData() throws IOException {
        Prerequisite.require("dpkg", "command -v dpkg-deb");
        bash.out(
                "dpkg-deb --raw-extract \"$TTFLEET_DEB\" deb; for it in bin lib; do diff -r deb/usr/share/ttfleet/$it \"my opt/$it\"; done");

        assertThat(bash.out("deb/usr/bin/ttfleet --version"))
                .isEqualTo("ttfleet " + bash.out("dpkg-deb --field \"$TTFLEET_DEB\" Version"));
        assertThat(
                        bash.out(
                                "deb/usr/bin/ttfleet lab sample --boards 0; deb/usr/bin/ttfleet submit sample/untilize.yaml --dry-run"))
                .contains("would run 100 points");
        assertThat(bash.out("cat deb/DEBIAN/conffiles").lines())
                .containsExactlyInAnyOrder(
                        "/etc/ttfleet/agent.env", "/etc/ttfleet/agent.yaml", "/etc/ttfleet/coordinator.env");
        assertThat(folder.resolve("deb/var")).doesNotExist();
        assertThat(Manual.brokenLinks(folder.resolve("deb/usr/share/doc/ttfleet")))
                .isEmpty();
    }

    @Test
    void lintianHasNoObjection() throws IOException {
        Prerequisite.require("lintian", "command -v lintian");

        bash.out("lintian --allow-root --fail-on error,warning \"$TTFLEET_DEB\"");
    }

    @Test
    void systemdAcceptsTheUnits() throws IOException {
        Prerequisite.require("systemd-analyze", "command -v systemd-analyze");
        // It looks for the program where an installation puts it.
        Ran ran = bash.run("""
                cp -r 'my opt/deploy/systemd' units
                sed -i "s|^ExecStart=ttfleet |ExecStart=\\"$PWD/on path/ttfleet\\" |" units/*.service
                systemd-analyze verify units/ttfleet-{coordinator,agent,lab}.service
                """).exited(0);

        // A misspelt key is only a warning to it, and it also remarks on the machine's own units.
        assertThat(ran.out() + ran.err()).doesNotContain("ttfleet");
    }

    @Test
    void bashCompletesCommandsAndFlags() throws IOException {
        assertThat(bash.out("""
                set +e
                source 'my opt/deploy/completion/ttfleet.bash'
                read -r _ _ _ _ function _ < <(complete -p ttfleet)
                tab() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*; $function; echo "${COMPREPLY[*]}"; }
                tab ttfleet coord
                tab ttfleet submit --dry
                tab ttfleet boards und
                """).lines()).containsExactly("coordinator", "--dry-run", "undrain");
    }

    @Test
    void zshCompletesCommandsAndFlags() throws IOException {
        Prerequisite.require("zsh", "command -v zsh");
        // Completion needs a terminal. The ttfleet that the lines then run only prints its arguments.
        Files.writeString(folder.resolve("tab.zsh"), """
                zmodload zsh/zpty
                zpty shell zsh -f
                zpty -w shell 'fpath=("$PWD/my opt/deploy/completion" $fpath); autoload compinit; compinit -u -D'
                zpty -w shell 'ttfleet() { if [[ $1 = completion ]]; then command ttfleet $@; else print "ran $*."; fi }'
                for line in $'coord\\t' $'submit --dry\\t' $'boards und\\t' $'token create x --role vi\\t' $'submit tab.z\\t'; do
                  zpty -w shell "ttfleet $line"
                done
                zpty -w shell exit
                zpty -r shell || true
                """);

        assertThat(bash.out("TERM=xterm zsh -f tab.zsh"))
                .contains(
                        "ran coordinator.",
                        "ran submit --dry-run.",
                        "ran boards undrain.",
                        "ran token create x --role viewer.",
                        "ran submit tab.zsh.");
    }
}
