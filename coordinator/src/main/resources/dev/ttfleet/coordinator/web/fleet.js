// The hosts and their boards.
import { route } from "./api.js";
import { dock } from "./dock.js";
import { h } from "./dom.js";
import { resetLog } from "./log.js";
import { badge, filter, matches, more, opener, table } from "./parts.js";
import { moment, number, plural } from "./words.js";

const HEADINGS = ["Board", "Type", "State", "Runs", "#Temp.", "#Clock", "#Hangs", "#Resets", "#Actions"];
const BOARDS_AT_FIRST = 64;

export const fleetPage = { fetch: ({ api }) => api.get("/boards"), title: () => "Fleet", view };

function view(page, boards, act) {
  const hosts = Map.groupBy(boards, (it) => it.host);
  const chosen = (it) => it.state === (page.choices.state ?? it.state);
  const matching = boards.filter((it) => chosen(it) && matches(page, it.host, it.id, it.type, it.arch, it.state, it.reason, it.job));
  const limit = page.choices.boards ?? page.rowsInSight(BOARDS_AT_FIRST);
  const opened = boards.find((it) => it.id === page.opened);
  return [
    h("header.title",
      h("h1", "Fleet"),
      h("span.quiet", `${plural(boards.length, "board")} on ${plural(hosts.size, "host")}`),
      stateButtons(page, boards),
      h("div.aside", { "data-key": "filter" }, filter(page, "Filter boards"))),
    boards.length === 0
      ? h("p.empty", "No host has joined yet. Start ", h("code", "ttfleet agent"), " on one.")
      : h("div.boards.wraps", table(HEADINGS, [...Map.groupBy(firstOf(matching, limit), (it) => it.host)].map(([host, own]) =>
        [hostRow(page, host, hosts.get(host), act), own.map((board) => boardRow(page, board, act))]))),
    more(page, "boards", limit, matching.length),
    opened && dock(page, `${opened.id} on ${opened.host}`, resetLog(page, opened)),
  ];
}

/** Where there are too many, the boards that need a person come first. */
function firstOf(boards, limit) {
  const troubled = (it) => it.state === "quarantined" || it.state === "offline";
  return boards.length > limit ? boards.toSorted((a, b) => troubled(b) - troubled(a)).slice(0, limit) : boards;
}

/** The chosen state keeps its button when no board is left in it. */
function stateButtons(page, boards) {
  const { state: chosen } = page.choices;
  const byState = Map.groupBy(boards, (it) => it.state);
  return [...new Set([...byState.keys(), chosen].filter(Boolean))].sort().map((state) => h("button.plain", {
    "data-key": state,
    "aria-pressed": String(state === chosen),
    title: `Show only ${state} boards`,
    onclick: () => page.choose({ state: state === chosen ? null : state }),
  }, badge(state, `${number(byState.get(state)?.length ?? 0)} ${state}`)));
}

function hostRow(page, host, boards, act) {
  const [label, verb] = boards.every((it) => it.drained) ? ["Undrain", "undrain"] : ["Drain", "drain"];
  const onclick = () => act((api) => Promise.all(boards.map((it) => api.post(route`/boards/${it.id}/${verb}`))));
  return h("tr.group", { "data-key": `host ${host}` },
    h("th", { colspan: HEADINGS.length - 1, scope: "rowgroup" },
      host, h("span.quiet", plural(boards.length, "board"), boards.some((it) => it.simulated) && ", simulated")),
    h("td.actions", page.api.user.role === "admin" && h("button", { onclick, "aria-label": `${label} host ${host}` }, `${label} host`)));
}

function boardRow(page, board, act) {
  const lent = board.reserved_by && `reserved by ${board.reserved_by} until ${moment(board.reserved_until)}`;
  const reasons = [!(lent && board.state === "reserved") && board.reason, lent, board.drained && board.state !== "drained" && "drained"];
  return h("tr", { "data-key": board.id },
    h("td.mono", opener(page, board.id)),
    h("td.tight", { title: board.firmware && `Firmware ${board.firmware}` }, board.type, " ", h("span.quiet", board.arch)),
    h("td.state", badge(board.state), h("span.reason", reasons.filter(Boolean).join("; "))),
    h("td.runs", board.job && [h("a", { href: route`#/jobs/${board.job}` }, `job ${board.job}`), " ", h("code", board.unit)]),
    h("td.number", board.temperature != null && `${Math.round(board.temperature)} °C`),
    h("td.number", board.clock_mhz != null && `${board.clock_mhz} MHz`),
    wear(board, "hangs", board.hangs),
    wear(board, "resets", board.resets, board.failed_resets > 0 && h("strong.bad", ` (${board.failed_resets} failed)`)),
    h("td.actions", actions(page.api.user, board, act)));
}

/** Its agent keeps these counts, so a 0 means nothing while that is away. */
function wear(board, label, value, ...further) {
  if (!value && board.state === "offline") return h("td");
  return h(value ? "td.number" : "td.number.quiet", { "data-label": label }, number(value), further);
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
