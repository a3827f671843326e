package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.api.BoardView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class FleetPagesIT extends InBrowser {
    @Test
    void boardIsReservedDrainedOnceAndNamesItsHolder(Fleet fleet) throws IOException {
        String row = "tr[data-key='" + fleet.api().boards().get(0).id() + "']";
        visit(fleet, "/fleet");
        browser.doubleClick(
                row + " [data-key=Drain]",
                () -> assertThat(browser.find(row).getText()).contains("Undrain"));
        browser.click(row + " [aria-label^=Reserve]");
        browser.answer("2h");
        browser.sees(row, "reserved by admin until", "Undrain");
        assertThat(fleet.api().boards().get(0).reservedUntil())
                .isAfter(Instant.now().plus(Duration.ofMinutes(100)));
        browser.click(row + " [aria-label^=Reset]");
        assertThat(browser.question()).contains("reserved by admin");
        browser.dismiss();
        browser.click(row + " [aria-label^=Release]");
        browser.sees(row + " .badge", "drained");
    }

    @Test
    void hostWithNoBoardSaysWhyAndAGuestWhenItLeaves(Fleet fleet) throws IOException {
        Path config = Files.writeString(
                folder.resolve("agent.yaml"), "system_root: " + Files.createDirectory(folder.resolve("root")));
        visit(fleet, "/fleet");
        try (var guest = new Launched(
                folder,
                "guest",
                Map.of(),
                "agent",
                "--guest",
                "--for",
                "1h",
                "--name",
                "bare",
                "--server",
                fleet.url(),
                "--token-file",
                fleet.data(Fleet.COORDINATOR).resolve("agent.token"),
                "--config",
                config)) {
            Fleet.eventually("the guest").until(() -> guest.err().contains("Connected"));
            browser.sees("[data-key='host bare']", "no board: its PCI bus has no Tenstorrent card", "a guest until");
            guest.sigterm();
            guest.awaitExit();
        }
        browser.sees(".title", "on 2 hosts");
    }

    @Test
    void rowsStayWhereTheyAreAndTimesAreLocal(Fleet fleet) {
        visit(fleet, "/jobs");
        browser.sees("h1", "Jobs");
        browser.rewrite("/boards", """
    ([board]) => Array.from({length: 40}, (_, n) => ({...board, id: `b${n}`, host: `h${n >> 2}`, resets: 3,
      ...(n == 39 && {state: 'offline', reason: 'no word from its agent since 2026-03-04T05:06:07Z'}), ...(n < 4 && {type: 'ttsim'})}))""");
        browser.click("nav a[href='#/fleet']");
        browser.sees("[data-key='host h0']", "ttsim, not silicon");
        String order = "return [...document.querySelectorAll('tbody tr')].map((it) => it.dataset.key).join()";
        String before = (String) browser.script(order);
        assertThat(before).doesNotContain("b39");
        browser.script("scrollTo(0, 10)");
        browser.sees("[data-key=b39]", "since 2026-03-04 10:36");
        assertThat(browser.find("[data-key=b39] [data-label=resets]").getText()).isEqualTo("3");
        assertThat((String) browser.script(order)).startsWith(before);
    }

    @Test
    void deadHostKeepsItsFactsThroughARestart(Fleet fleet) throws IOException {
        String board = fleet.host("beta").boards().get(0).serial();
        Callable<BoardView> view = () -> fleet.api().boards().stream()
                .filter(it -> it.id().equals(board))
                .findFirst()
                .orElseThrow();
        fleet.api().steerBoard(board, "reset");
        Fleet.eventually("its reset").until(view, it -> it.resets() > 0 && it.state() == BoardView.State.IDLE);
        fleet.process("beta").close();
        String reason = Fleet.eventually("its silence")
                .until(view, it -> it.state() == BoardView.State.OFFLINE)
                .reason();

        fleet.process(Fleet.COORDINATOR).close();
        fleet.start(Fleet.COORDINATOR);
        assertThat(Fleet.eventually("the coordinator")
                        .ignoreExceptions()
                        .until(view, it -> true)
                        .reason())
                .isEqualTo(reason);
        visit(fleet, "/fleet");
        browser.sees("[data-key='" + board + "']", "no word from its agent since");
        assertThat(browser.find("[data-key='" + board + "'] [data-label=resets]")
                        .getText())
                .isNotEqualTo("0");
    }

    @Test
    void signingOutSignsEveryTabOut(Fleet fleet) {
        visit(fleet, "/fleet");
        browser.sees("h1", "Fleet");
        browser.inAnotherTab(() -> {
            visit(fleet, "/jobs");
            browser.sees("h1", "Jobs");
            browser.click(".bar button:last-child");
        });
        browser.sees("h1", "Sign in");
    }

    @Test
    void frozenCoordinatorIsNoticed(Fleet fleet) throws IOException {
        visit(fleet, "/fleet");
        browser.sees("h1", "Fleet");
        browser.script("window.fetch = () => new Promise(() => {})");
        browser.sees(".alerts", "Not updated since", "has not answered");
    }
}
