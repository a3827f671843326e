// A log in the dock: from the coordinator, or in a report file from the few that it holds.
import { route } from "./api.js";
import { listing, loaded, pane } from "./dock.js";
import { h } from "./dom.js";
import { command } from "./parts.js";
import { shellWord } from "./words.js";

const COLOURS = /\x1b\[[0-9;?]*[A-Za-z]/g;
const ALARMING = /error|fail|fatal|critical|timeout|TT_THROW/i;

/** It is fetched again when `version` changes. */
export function unitLog(page, job, key, version) {
  return jobLog(page, job, "unit", key, version);
}

export function attemptLog(page, job, attempt) {
  return jobLog(page, job, "attempt", attempt.split(".").pop(), attempt);
}

function jobLog(page, job, by, value, version) {
  const held = page.exhibits?.[`${by}_logs`][value];
  return pane("Log",
    page.api && fetched(page, route`/jobs/${job.id}/logs`, { [by]: value }, version),
    !page.api && (held == null ? h("p.quiet", "This file does not hold it. The coordinator does:") : lines(held)),
    command(`ttfleet logs ${job.id} --${by} ${shellWord(value)}`));
}

export function resetLog(page, board) {
  return pane("Resets", fetched(page, route`/boards/${board.id}/logs`, {}, `${board.state} ${board.resets}`));
}

function fetched(page, path, query, version) {
  return loaded(page.load(path + JSON.stringify(query), version, () => page.api.log(path, query)), lines);
}

function lines(text) {
  const marked = (line) => (line.startsWith("== ") ? "heading" : ALARMING.test(line) ? "alarm" : null);
  return text ? listing("pre", text.replace(COLOURS, ""), marked) : h("p.quiet", "Nothing is logged.");
}
