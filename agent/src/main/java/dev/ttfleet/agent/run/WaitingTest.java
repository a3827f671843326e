package dev.ttfleet.agent.run;

import dev.ttfleet.agent.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;

/** A test process between two steps, with the workspace that it runs in. */
record WaitingTest(Workspace workspace, UnitShell shell, TestChild child) {
    /** Ends the process and gives the workspace back. Says whether the process had to be killed. */
    boolean dismiss(Duration grace) {
        try (workspace) {
            return child.dismiss(grace);
        } catch (IOException e) {
            return true;
        }
    }
}
