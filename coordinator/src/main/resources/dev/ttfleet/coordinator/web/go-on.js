// The buttons that go on from a sweep: its follow-ups, and the files of a reproducer.
import { route, save } from "./api.js";
import { h } from "./dom.js";

const SHRINK = `What may be shrunk? Give variables of the test with their values, the present one first, as in TILES=8,4,1 CORES=4,1.
Leave it empty if the job's file has sweep.minimize.`;

export function mayStart(page) {
  return Boolean(page.api) && page.api.user.role !== "viewer";
}

function start(page, job, action, options) {
  return page.act(async (api) => {
    location.hash = route`/jobs/${(await api.post(route`/jobs/${job.id}/follow-ups/${action}`, options)).id}`;
  });
}

export function pointButtons(page, job, point, finding) {
  const minimize = () => {
    const typed = prompt(SHRINK);
    const assignments = typed?.split(/\s+/).filter(Boolean).map((it) => it.split(/=(.*)/));
    const parameters = assignments?.map(([name, values = ""]) => [name, values.includes(",") ? values.split(",") : values]);
    if (parameters) start(page, job, "minimize", { point, parameters: Object.fromEntries(parameters) });
  };
  return page.api && h("p.buttons",
    mayStart(page) && h("button", { "data-key": "replay", onclick: () => start(page, job, "replay", { point }) }, "Replay"),
    mayStart(page) && finding && finding.kind !== "masking" && h("button", { "data-key": "minimize", onclick: minimize }, "Minimize"),
    reproducerButtons(page, job, { point }));
}

export function reproducerButtons(page, job, options) {
  const fetch = async (api, name) => save((await api.post(route`/jobs/${job.id}/export`, options)).files[name], name);
  return ["delay.patch", "reproduce.sh"].map((name) =>
    h("button", { "data-key": name, onclick: () => page.act((api) => fetch(api, name)) }, `Save ${name}`));
}

export function escalateButtons(page, job, steps) {
  return mayStart(page) && job.state === "finished" && steps.map((step) =>
    h("button", { "data-key": `escalate ${step}`, onclick: () => start(page, job, "escalate", { steps: [step] }) }, `Escalate: ${step}`));
}
