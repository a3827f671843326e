// The hosts and their boards.
import { route } from "./api.js";
import { dock, pane } from "./dock.js";
import { h } from "./dom.js";
import { resetLog } from "./log.js";
import { badge, facts, filter, matches, more, opener, table, toggles } from "./parts.js";
import { localTimes, moment, number, plural } from "./words.js";

const HEADINGS = ["Board", "Type", "State", "Runs", "#Temp.", "#Clock", "#Hangs", "#Resets", "#Actions"];
const BOARDS_AT_FIRST = 64;

export const fleetPage = { fetch: ({ api }) => Promise.all([api.get("/hosts"), api.get("/boards")]), title: () => "Fleet", view };

function view(page, [hosts, boards]) {
  const byName = new Map(hosts.map((it) => [it.name, it]));
  const byHost = Map.groupBy(boards, (it) => it.host);
  const chosen = (it) => it.state === (page.choices.state ?? it.state);
  const matching = ordered(page, boards).filter((it) => chosen(it) && matches(page, it.host, it.id, it.type, it.arch, it.state, it.reason, it.job));
  const bare = hosts.filter((it) => !byHost.has(it.name) && !page.choices.state && matches(page, it.name));
  const limit = page.choices.boards ?? page.rowsInSight(BOARDS_AT_FIRST);
  const opened = boards.find((it) => it.id === page.opened);
  return [
    h("header.title",
      h("h1", "Fleet"),
      h("span.quiet", `${plural(boards.length, "board")} on ${plural(hosts.length, "host")}`),
      toggles(page, "state", boards.map((it) => it.state)),
      h("div.aside", { "data-key": "filter" }, filter(page, "Filter boards"))),
    hosts.length === 0
      ? h("p.empty", "No host has joined yet. Start ", h("code", "ttfleet agent"), " on one.")
      : h("div.boards.wraps", table(HEADINGS, [
        bare.map((host) => hostRow(page, host, [])),
        [...Map.groupBy(matching.slice(0, limit), (it) => it.host)].map(([name, own]) =>
          [hostRow(page, byName.get(name) ?? { name }, byHost.get(name)), own.map((board) => boardRow(page, board))]),
      ])),
    more(page, "boards", limit, matching.length),
    opened && dock(page, `${opened.id} on ${opened.host}`,
      pane("Board", facts({ "PCI address": opened.pci.join(", "), Node: opened.nodes.join(", "), Firmware: opened.firmware })),
      resetLog(page, opened)),
  ];
}

/** Where there are too many, the hosts that needed a person when the page was opened come first, and stay there. */
function ordered(page, boards) {
  page.choices.first ??= new Set(boards.filter((it) => boards.length > BOARDS_AT_FIRST && ["quarantined", "offline"].includes(it.state)).map((it) => it.host));
  return boards.toSorted((a, b) => page.choices.first.has(b.host) - page.choices.first.has(a.host));
}

function hostRow(page, host, boards) {
  const [label, verb] = boards.every((it) => it.drained) ? ["Undrain", "undrain"] : ["Drain", "drain"];
  const onclick = () => page.act((api) => Promise.all(boards.map((it) => api.post(route`/boards/${it.id}/${verb}`))));
  const whyNone = host.connected ? host.why_no_board ?? "another host has its boards" : localTimes(host.reason);
  const about = [
    boards.length > 0 ? plural(boards.length, "board") : `no board: ${whyNone}`,
    boards.some((it) => it.simulated) && (boards.every((it) => it.type === "ttsim") ? "ttsim, not silicon" : "simulated"),
    host.guest && (host.leaves ? `a guest until ${moment(host.leaves)}` : "a guest"),
  ];
  return h("tr.group", { "data-key": `host ${host.name}` },
    h("th", { colspan: HEADINGS.length - 1, scope: "rowgroup" }, host.name, h("span.quiet", about.filter(Boolean).join(", "))),
    h("td.actions", page.api.user.role === "admin" && boards.length > 0 && h("button", { onclick, "aria-label": `${label} host ${host.name}` }, `${label} host`)));
}

function boardRow(page, board) {
  const reasons = [!(board.reserved_by && board.state === "reserved") && localTimes(board.reason), loan(board), board.drained && board.state !== "drained" && "drained"];
  return h("tr", { "data-key": board.id },
    h("td.mono", opener(page, board.id)),
    h("td.tight", board.type, " ", h("span.quiet", board.arch)),
    h("td.state", badge(board.state), h("span.reason", reasons.filter(Boolean).join("; "))),
    h("td.runs", board.job && [h("a", { href: route`#/jobs/${board.job}` }, `job ${board.job}`), " ", h("code", board.unit)]),
    h("td.number", board.temperature != null && `${Math.round(board.temperature)} °C`),
    h("td.number", board.clock_mhz != null && `${board.clock_mhz} MHz`),
    wear("hangs", board.hangs),
    wear("resets", board.resets, board.failed_resets > 0 && h("strong.bad", ` (${board.failed_resets} failed)`)),
    h("td.actions", actions(page, board)));
}

function loan(board) {
  return board.reserved_by && `reserved by ${board.reserved_by} until ${moment(board.reserved_until)}`;
}

function wear(label, value, ...further) {
  return h(value ? "td.number" : "td.number.quiet", { "data-label": label }, number(value), further);
}

function actions(page, board) {
  const { user } = page.api;
  const post = (verb, question, body) => page.act((api) => api.post(route`/boards/${board.id}/${verb}`, body), question);
  const button = (label, onclick) => h("button", { "data-key": label.replace("Undrain", "Drain"), "aria-label": `${label} ${board.id}`, onclick }, label);
  const reserve = () => {
    const duration = prompt(`Reserve board ${board.id} for how long? Write a time such as 30m, 2h or 3d.`, "1h");
    if (duration != null) post("reserve", null, { duration });
  };
  const admin = user.role === "admin";
  const mine = board.reserved_by === user.name;
  return [
    user.role !== "viewer" && (mine || !board.reserved_by) && button(mine ? "Extend" : "Reserve", reserve),
    board.reserved_by && (admin || mine) && button("Release", () => post("release", !mine && `Take board ${board.id} back from ${board.reserved_by}?`)),
    admin && (board.drained ? button("Undrain", () => post("undrain")) : button("Drain", () => post("drain"))),
    admin && board.state !== "offline" && button("Reset", () => post("reset",
      `Reset board ${board.id}${board.reserved_by ? `, which is ${loan(board)}` : ""}? The rest of its reset group on ${board.host} stops taking work until that is done.`)),
  ];
}
