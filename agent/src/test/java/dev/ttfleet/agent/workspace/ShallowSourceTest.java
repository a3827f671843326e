package dev.ttfleet.agent.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShallowSourceTest {
    @TempDir
    Path root;

    private record Folder(Path path) implements Origin {
        @Override
        public String url(String mirror) {
            return path.resolve(mirror).toString();
        }

        @Override
        public Map<String, String> gitEnvironment() {
            return Map.of();
        }

        @Override
        public List<Submodule> submodules(Checkout checkout) {
            return List.of();
        }

        @Override
        public boolean reachable() {
            return true;
        }
    }

    @Test
    void checkoutOfAShallowSourceKnowsWhereItsHistoryEnds() throws IOException, InterruptedException {
        Git git = HostMirrors.git(root);
        git.run("init", "-q", "--template=", "full");
        for (String subject : List.of("old", "new")) {
            git.run(
                    "-C",
                    "full",
                    "-c",
                    "user.name=Author",
                    "-c",
                    "user.email=author@example.invalid",
                    "commit",
                    "--allow-empty",
                    "-m",
                    subject);
        }
        git.run("clone", "-q", "--depth=1", "file://" + root.resolve("full"), "shallow");
        var checkout = new Checkout("shallow", "shallow", git.text("-C", "shallow", "rev-parse", "HEAD"));

        new Checkouts(new HostMirrors(root.resolve("mirrors"), new Folder(root)), true)
                .update(root.resolve("tree"), checkout);

        assertThat(git.text("-C", "tree", "log", "--format=%s")).isEqualTo("new");
    }
}
