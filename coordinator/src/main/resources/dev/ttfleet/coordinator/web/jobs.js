// The list of jobs, and the buttons that steer one.
import { route } from "./api.js";
import { h } from "./dom.js";
import { mayStart } from "./go-on.js";
import { jobLink, progress, standing, timeTaken } from "./job.js";
import { filter, longTable } from "./parts.js";
import { duration, localTimes, moment, number } from "./words.js";

const JOBS_AT_FIRST = 100;
/** The most that the route gives. */
const MOST_JOBS = 10_000;

let listed = [];

/** A job as the list last showed it. */
export function lastListed(id) {
  return listed.find((it) => it.id === id);
}

export const jobsPage = { fetch, title: () => "Jobs", view };

/** A job that still runs may be older than all of the latest. */
async function fetch(page) {
  const { api, filter: words } = page;
  const limit = page.choices.reach ?? JOBS_AT_FIRST;
  const [open, latest] = await Promise.all(words
    ? [[], api.get(route`/jobs?limit=${limit}&q=${words}&utc_offset=${-new Date().getTimezoneOffset()}`)]
    : [api.get("/jobs?open=true"), api.get(`/jobs?limit=${limit}`)]);
  const jobs = [...new Map([...open, ...latest].map((it) => [it.id, it])).values()];
  listed = jobs;
  return { jobs, words, further: latest.length === limit && limit < MOST_JOBS && Math.min(MOST_JOBS, limit * 10) };
}

function view(page, { jobs, words, further }) {
  const open = jobs.filter((it) => !it.ended).length;
  const onclick = () => page.act(async () => page.choose({ reach: further }));
  return [
    h("header.title",
      h("h1", "Jobs"),
      h("span.quiet", `${number(open)} open, and ${further ? "the latest " : ""}${number(jobs.length - open)} ended`),
      h("div.aside", mayStart(page) && h("a", { href: "#/new" }, "New job…"),
        filter(page, "Name, user, date or culprit", () => page.act(async () => {})))),
    jobs.length === 0
      ? h("p.empty", words ? "No job has all of these words." : ["No job yet. Start one with ", h("code", "ttfleet submit job.yaml"), "."])
      : h("div.jobs.wraps", longTable(page, "jobs", ["Id", "Job", "State", "Progress", "#Time", "User", "Submitted", "#Actions"],
        jobs.toSorted((a, b) => Boolean(a.ended) - Boolean(b.ended)), (job) => row(page, job), page.rowsInSight(JOBS_AT_FIRST))),
    further && h("p", h("button", { onclick }, "Load older jobs")),
  ];
}

function row(page, job) {
  const left = job.seconds_left == null ? "" : `${duration(job.seconds_left)} left`;
  return h("tr", { "data-key": job.id },
    h("td.tight.quiet", job.id),
    h("td.job", jobLink(job), " ", h("span.quiet", job.kind, job.priority !== 0 && `, priority ${job.priority}`), job.message !== job.state && h("p", localTimes(job.message))),
    h("td.tight", standing(job)),
    h("td.tight", progress(job)),
    h("td.number", job.ended ? timeTaken(job) : left),
    h("td", job.user),
    h("td.tight.quiet", moment(job.submitted)),
    h("td.actions", controls(page, job)));
}

export function owns({ api: { user } }, job) {
  return user.role === "admin" || (user.role === "user" && user.name === job.user);
}

export function controls(page, job) {
  const button = (label, verb, question) => h("button", {
    "aria-label": `${label} job ${job.id}`,
    onclick: () => page.act((api) => api.post(route`/jobs/${job.id}/${verb}`), question),
  }, label);
  return owns(page, job) && !job.ended && [
    job.state === "paused" ? button("Resume", "resume") : button("Pause", "pause"),
    button("Cancel", "cancel", `Cancel job ${job.id}, ${job.name}? Its report is kept, but it cannot be resumed.`),
  ];
}
