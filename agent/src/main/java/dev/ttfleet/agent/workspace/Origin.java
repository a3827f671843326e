package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The coordinator as a source of code. An agent contacts no other git remote. */
public interface Origin {
    /** The URL that git fetches a mirror from. Any commit in it can be fetched by its id. */
    String url(String mirror);

    /** Variables that give git the token and the CA for {@link #url}. They must reach no build, test or log. */
    Map<String, String> gitEnvironment();

    /** A commit's direct submodules, once the coordinator has mirrored them. May take minutes. */
    List<Submodule> submodules(Checkout checkout) throws IOException;

    /** The content of one of a commit's Git LFS files. May take minutes. */
    default InputStream lfsObject(Checkout checkout, String oid) throws IOException {
        throw new IOException("this origin has no Git LFS files");
    }

    /** Whether the coordinator answers now, to tell its absence from a fault of the source. */
    boolean reachable();

    /** Stores a file among an attempt's artefacts. */
    default void sendArtefact(String attempt, String path, Path file) throws IOException {
        throw new IOException("this origin stores no artefacts");
    }
}
