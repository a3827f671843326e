// One job: how it stands, and then its kind's pictures.
import { route } from "./api.js";
import { bisectView } from "./bisect.js";
import { h } from "./dom.js";
import { matrixView } from "./matrix.js";
import { badge, facts } from "./parts.js";
import { sweepView } from "./sweep.js";
import { duration, localTimes, moment, number } from "./words.js";

const KINDS = new Map([["sweep", sweepView], ["bisect", bisectView], ["matrix", matrixView]]);

export function jobView(page, job, report, controls, further) {
  const parent = job.parent && (page.api ? h("a", { href: route`#/jobs/${job.parent}` }, `job ${job.parent}`) : `job ${job.parent}`);
  return [
    h("header.title",
      h("h1", job.name),
      standing(job),
      report?.simulated && h("span.simulated", report.simulator
        ? "From ttsim, not silicon: a wrong order is real, but counts do not carry over to a card"
        : "Simulated boards, not silicon"),
      h("div.aside", { "data-key": "controls" }, controls)),
    job.message !== job.state && h("p.message", localTimes(job.message)),
    facts({
      Job: `${job.id}, a ${job.kind}`,
      Follows: parent,
      By: job.user,
      Priority: Boolean(job.priority) && job.priority,
      Submitted: moment(job.submitted),
      Took: job.ended && timeTaken(job),
      Progress: !job.ended && progress(job),
      Left: !job.ended && job.seconds_left != null && `about ${duration(job.seconds_left)}`,
      Running: !job.ended && job.running,
    }),
    further,
    report && KINDS.get(job.kind)?.(page, job, report),
  ];
}

export function jobLink(job) {
  return h("a", { href: route`#/jobs/${job.id}` }, job.name);
}

export function standing(job) {
  return badge((job.state === "finished" && job.outcome) || job.state);
}

export function progress({ ended, progress: { done, total, noun } }) {
  return h("span.progress",
    !ended && h("progress", { max: total || 1, value: done, "aria-label": noun }),
    ended && done >= total ? `${number(done)} ${noun}` : `${number(done)} of ${number(total)} ${noun}`);
}

export function timeTaken(job) {
  return duration((new Date(job.ended) - new Date(job.submitted)) / 1000);
}
