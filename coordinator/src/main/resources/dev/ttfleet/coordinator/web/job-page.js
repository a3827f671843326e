// The live page of one job.
import { route } from "./api.js";
import { h } from "./dom.js";
import { jobView } from "./job.js";
import { controls } from "./jobs.js";

export function jobPage(id) {
  return {
    async fetch({ api }, earlier) {
      const job = await api.get(route`/jobs/${earlier?.job.id ?? id}`);
      if (earlier?.job.revision === job.revision && earlier.job.state === job.state) return { ...earlier, job };
      // A job that failed before it had a plan has no report.
      const report = await api.get(route`/jobs/${job.id}/report?format=${job.report_files.overview ? "overview" : "json"}`)
        .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
      return { job, report };
    },
    title: ({ job }) => `${job.name}: ${job.outcome ?? job.state}`,
    view: (page, { job, report }, act) =>
      jobView(page, job, report, [report && downloads(job, act), controls(page.api.user, job, act)]),
  };
}

function downloads(job, act) {
  const button = ([format, name]) => h("button.link", {
    "aria-label": `Save ${name}`,
    onclick: () => act((api) => api.download(route`/jobs/${job.id}/report?format=${format}`, name)),
  }, format);
  return h("span.downloads", h("span.quiet", "Save as"),
    Object.entries(job.report_files).filter(([format]) => format !== "overview").map(button));
}
