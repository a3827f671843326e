// The live page of one job.
import { route } from "./api.js";
import { h } from "./dom.js";
import { jobView } from "./job.js";
import { controls, lastListed } from "./jobs.js";

export function jobPage(id) {
  return {
    async fetch({ api }, earlier) {
      const status = api.get(route`/jobs/${earlier?.job.id ?? id}`);
      // The report is at least as new as `basis`. For a job that the list showed, it need not wait for the status.
      const basis = (!earlier && lastListed(id)) || await status;
      const same = earlier?.basis.revision === basis.revision && earlier.basis.state === basis.state;
      const [job, report] = await Promise.all([status, same ? earlier.report : reportOf(api, basis)]);
      return { job, report, basis };
    },
    title: ({ job }) => `${job.name}: ${job.outcome ?? job.state}`,
    view: (page, { job, report }, act) =>
      jobView(page, job, report, [report && downloads(job, act), controls(page.api.user, job, act)]),
  };
}

/** A job that failed before it had a plan has none. */
function reportOf(api, job) {
  return api.get(route`/jobs/${job.id}/report?format=${job.report_files.overview ? "overview" : "json"}`)
    .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
}

function downloads(job, act) {
  const button = ([format, name]) => h("button.link", {
    "aria-label": `Save ${name}`,
    onclick: () => act((api) => api.download(route`/jobs/${job.id}/report?format=${format}`, name)),
  }, format);
  return h("span.downloads", h("span.quiet", "Save as"),
    Object.entries(job.report_files).filter(([format]) => format !== "overview").map(button));
}
