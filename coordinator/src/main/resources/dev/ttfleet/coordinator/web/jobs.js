// The list of jobs, and the live page of one.
import { route } from "./api.js";
import { h } from "./dom.js";
import { jobView, progress, standing, timeTaken } from "./job.js";
import { filter, matches, table } from "./parts.js";
import { duration, moment } from "./words.js";

const MOST_JOBS = 200;

export const jobsPage = { fetch: (api) => api.get(`/jobs?limit=${MOST_JOBS}`), title: () => "Jobs", view };

export function jobPage(id) {
  return {
    async fetch(api, earlier) {
      const job = await api.get(route`/jobs/${earlier?.job.id ?? id}`);
      if (earlier?.job.revision === job.revision && earlier.job.state === job.state) return { ...earlier, job };
      // A job that failed before it had a plan has no report.
      const report = await api.get(route`/jobs/${job.id}/report`)
        .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
      return { job, report };
    },
    title: ({ job }) => `${job.name}: ${job.outcome ?? job.state}`,
    view: (page, { job, report }, act) =>
      jobView(page, job, report, [report && downloads(job, act), controls(page.api.user, job, act)]),
  };
}

function view(page, jobs, act) {
  const shown = jobs.filter((it) => matches(page, it.id, it.name, it.kind, it.user, it.state, it.outcome));
  const open = jobs.filter((it) => !it.ended).length;
  return [
    h("header.title",
      h("h1", "Jobs"),
      h("span.quiet", `${open} open, ${jobs.length - open} ended`, jobs.length === MOST_JOBS && ` of the latest ${MOST_JOBS}`),
      h("div.aside", filter(page, "Filter jobs"))),
    jobs.length === 0
      ? h("p.empty", "No job yet. Start one with ", h("code", "ttfleet submit job.yaml"), ".")
      : table(["Id", "Job", "State", "Progress", "#Time", "User", "Submitted", "#Actions"],
        shown.sort((a, b) => Boolean(a.ended) - Boolean(b.ended)).map((job) => row(page, job, act))),
  ];
}

function row(page, job, act) {
  const left = job.seconds_left == null ? "" : `${duration(job.seconds_left)} left`;
  return h("tr", { "data-key": job.id },
    h("td.tight.quiet", job.id),
    h("td.job", h("a", { href: route`#/jobs/${job.id}` }, job.name), " ", h("span.quiet", job.kind), h("p", job.message)),
    h("td.tight", standing(job)),
    h("td.tight", progress(job)),
    h("td.number", job.ended ? timeTaken(job) : left),
    h("td", job.user),
    h("td.tight.quiet", moment(job.submitted)),
    h("td.actions", controls(page.api.user, job, act)));
}

function controls(user, job, act) {
  const button = (label, verb, question) => h("button", {
    "aria-label": `${label} job ${job.id}`,
    onclick: () => act((api) => api.post(route`/jobs/${job.id}/${verb}`), question),
  }, label);
  const allowed = user.role === "admin" || (user.role === "user" && user.name === job.user);
  return allowed && !job.ended && [
    job.state === "paused" ? button("Resume", "resume") : button("Pause", "pause"),
    button("Cancel", "cancel", `Cancel job ${job.id}, ${job.name}? Its report is kept, but it cannot be resumed.`),
  ];
}

function downloads(job, act) {
  const button = ([format, name]) => h("button.link", {
    "aria-label": `Save ${name}`,
    onclick: () => act((api) => api.download(route`/jobs/${job.id}/report?format=${format}`, name)),
  }, format);
  return h("span.downloads", h("span.quiet", "Save as"), Object.entries(job.report_files).map(button));
}
