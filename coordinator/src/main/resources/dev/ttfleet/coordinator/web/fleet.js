// The hosts and their boards.
import { route } from "./api.js";
import { dock, logPane } from "./dock.js";
import { h } from "./dom.js";
import { badge, count, filter, matches, opener, table } from "./parts.js";
import { moment, plural } from "./words.js";

const HEADINGS = ["Board", "Type", "State", "Runs", "#Temp.", "#Clock", "#Hangs", "#Resets", "#Actions"];

export const fleetPage = { fetch: (api) => api.get("/boards"), title: () => "Fleet", view };

function view(page, boards, act) {
  const shown = boards.filter((it) => matches(page, it.host, it.id, it.type, it.arch, it.state, it.reason));
  const opened = boards.find((it) => it.id === page.opened);
  return [
    h("header.title",
      h("h1", "Fleet"),
      h("span.quiet", `${plural(boards.length, "board")} on ${plural(new Set(boards.map((it) => it.host)).size, "host")}`),
      [...Map.groupBy(boards, (it) => it.state)].sort().map(([state, all]) => badge(state, `${all.length} ${state}`)),
      h("div.aside", { "data-key": "filter" }, filter(page, "Filter boards"))),
    boards.length === 0
      ? h("p.empty", "No host has joined yet. Start ", h("code", "ttfleet agent"), " on one.")
      : table(HEADINGS, [...Map.groupBy(shown, (it) => it.host)].map(([host, own]) =>
        [hostRow(host, own), own.map((board) => boardRow(page, board, act))])),
    opened && dock(page, `${opened.id} on ${opened.host}`,
      logPane(page, "Resets", route`/boards/${opened.id}/logs`, `${opened.state} ${opened.resets} ${opened.failed_resets}`)),
  ];
}

function hostRow(host, boards) {
  return h("tr.group", { "data-key": `host ${host}` }, h("th", { colspan: HEADINGS.length, scope: "rowgroup" },
    host, h("span.quiet", plural(boards.length, "board"), boards.some((it) => it.simulated) && ", simulated")));
}

function boardRow(page, board, act) {
  const lent = board.reserved_by && `reserved by ${board.reserved_by} until ${moment(board.reserved_until)}`;
  const reasons = [!(lent && board.state === "reserved") && board.reason, lent, board.drained && board.state !== "drained" && "drained"];
  return h("tr", { "data-key": board.id },
    h("td.mono", opener(page, board.id)),
    h("td.tight", { title: board.firmware && `Firmware ${board.firmware}` }, board.type, " ", h("span.quiet", board.arch)),
    h("td.state", badge(board.state), h("span.reason", reasons.filter(Boolean).join("; "))),
    h("td.runs", board.job && [h("a", { href: route`#/jobs/${board.job}` }, `job ${board.job}`), " ", h("code", board.unit)]),
    h("td.number", board.temperature == null ? "–" : `${Math.round(board.temperature)} °C`),
    h("td.number", board.clock_mhz == null ? "–" : `${board.clock_mhz} MHz`),
    count(board.hangs),
    board.failed_resets ? h("td.number", board.resets, h("strong.bad", ` (${board.failed_resets} failed)`)) : count(board.resets),
    h("td.actions", actions(page.api.user, board, act)));
}

function actions(user, board, act) {
  const button = (label, verb, question) => h("button", {
    "data-key": label.replace("Undrain", "Drain"),
    "aria-label": `${label} ${board.id}`,
    onclick: () => act((api) => api.post(route`/boards/${board.id}/${verb}`), question),
  }, label);
  const admin = user.role === "admin";
  return [
    board.reserved_by && (admin || board.reserved_by === user.name) && button("Release", "release",
      board.reserved_by !== user.name && `Take board ${board.id} back from ${board.reserved_by}?`),
    admin && (board.drained ? button("Undrain", "undrain") : button("Drain", "drain")),
    admin && board.state !== "offline" && button("Reset", "reset",
      `Reset board ${board.id}? The rest of its reset group on ${board.host} stops taking work until that is done.`),
  ];
}
