// The live page of one job.
import { route } from "./api.js";
import { dock } from "./dock.js";
import { h } from "./dom.js";
import { jobLink, jobView, standing } from "./job.js";
import { controls, lastListed, owns } from "./jobs.js";
import { attemptLog } from "./log.js";
import { badge, opener, section, table } from "./parts.js";
import { moment } from "./words.js";

export function jobPage(id) {
  return {
    async fetch({ api, path }, earlier) {
      const status = api.get(route`/jobs/${earlier?.job.id ?? id}`);
      // The report is at least as new as `basis`. For a job that the list showed, it need not wait for the status.
      const basis = (!earlier && lastListed(id)) || await status;
      // An address that is sent on must name the same job for its reader.
      if (id === "last" && location.hash.startsWith(`#${path}`)) location.replace(location.hash.replace("last", basis.id));
      const same = earlier?.basis.revision === basis.revision && earlier.basis.state === basis.state;
      const [job, report, builds, followUps] = await Promise.all([
        status,
        same ? earlier.report : reportOf(api, basis),
        api.get(route`/jobs/${basis.id}/failed-builds`),
        basis.kind === "sweep" ? api.get(route`/jobs?parent=${basis.id}`) : [],
      ]);
      return { job, report, basis, builds, followUps };
    },
    title: ({ job }) => `${job.name}: ${job.outcome ?? job.state}`,
    view: (page, { job, report, builds, followUps }) => {
      const failed = !report?.failed_builds?.length && failedBuilds(page, job, builds);
      // A bisect expects some, so there they follow its answer.
      const [before, after] = job.kind === "bisect" ? [null, failed] : [failed, null];
      const buttons = [report && downloads(page, job), again(page, job), controls(page, job)];
      return [jobView(page, job, report, buttons, [followUpList(followUps), before]), after];
    },
  };
}

/** A job that failed before it had a plan has none. */
function reportOf(api, job) {
  return api.get(route`/jobs/${job.id}/report?format=${job.report_files.overview ? "overview" : "json"}`)
    .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
}

function downloads(page, job) {
  const button = ([format, name]) => h("button.link", {
    "aria-label": `Save ${name}`,
    onclick: () => page.act((api) => api.download(route`/jobs/${job.id}/report?format=${format}`, name)),
  }, format);
  return h("span.downloads", h("span.quiet", "Save as"),
    Object.entries(job.report_files).filter(([format]) => format !== "overview").map(button));
}

function again(page, job) {
  return !job.parent && owns(page, job) && h("a.again", { href: route`#/new/${job.id}` }, "Run again…");
}

function followUpList(jobs) {
  return jobs.length > 0 && section("Follow-ups", null, h("div.wraps", table(["Id", "Job", "State", "User", "Submitted"], jobs.map((it) =>
    h("tr", h("td.tight.quiet", it.id), h("td", !it.action && "escalate ", jobLink(it)), h("td", standing(it)), h("td", it.user), h("td.tight.quiet", moment(it.submitted)))))));
}

function failedBuilds(page, job, builds) {
  const opened = builds.find((it) => it.id === page.opened);
  return builds.length > 0 && [
    section("Failed builds", null, h("div.wraps.few", table(["Log", "Host", "Error"], builds.map((it) =>
      h("tr", h("td.mono", opener(page, it.id)), h("td", it.host), h("td", h("code", it.reason))))))),
    opened && dock(page, [`Build on ${opened.host}`, badge("failed")], attemptLog(page, job, opened.id)),
  ];
}
