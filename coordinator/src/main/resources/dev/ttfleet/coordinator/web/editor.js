// Starts a job from a file that is typed or pasted here, or that an earlier job had.
import { route } from "./api.js";
import { h } from "./dom.js";

const BLANK = { text: "", parameters: {} };

export function editorPage(id) {
  return {
    fetch: (page, earlier) => earlier ?? (id ? fileOf(page.api, id) : BLANK),
    title: () => "New job",
    view: (page, file) => view(page, id, file),
  };
}

/** A refusal is this page's own, and no reason to sign out. */
function fileOf(api, id) {
  return api.get(route`/jobs/${id}/file`).catch((error) => Promise.reject(error.status === 403 ? new Error(error.message) : error));
}

function view(page, id, file) {
  const { text = file.text, refusal, busy } = page.choices;
  const rows = text.split("\n");
  const line = Number(/^[^:\s]+:(\d+): /.exec(refusal?.replace(file.parameters.file ?? "", "job"))?.[1]);
  const onsubmit = async (event) => {
    event.preventDefault();
    page.choose({ busy: true, refusal: null });
    await page.api.submit(text, file.parameters).then(
      (job) => { location.hash = route`/jobs/${job.id}`; },
      (error) => page.choose({ busy: false, refusal: error.message }));
    document.querySelector(".refused")?.scrollIntoView({ block: "center" });
  };
  const oninput = (event) => page.choose({ text: event.target.value });
  return [
    h("header.title", h("h1", id ? `Run job ${id} again` : "New job")),
    id && h("p.quiet", file.parameters.sent
      ? "It runs the work that was uploaded with that job, unless you change the repository."
      : "Branches and tags are looked up anew.", " A password in a URL was not kept, so add it again."),
    h("form.editor", { onsubmit },
      h("div.sheet",
        h("pre", { "aria-hidden": "true" }, rows.map((_, n) => h(n + 1 === line ? "span.refused" : "span", n + 1))),
        h("textarea", { "aria-label": "Job file", rows: Math.max(12, rows.length + 1), wrap: "off", spellcheck: "false", required: true, oninput }, file.text)),
      h("div.submit",
        h("button.primary", { disabled: busy }, busy ? "Starting…" : "Start"),
        refusal && h("p.refusal", { role: "alert" }, refusal))),
  ];
}
