// A report file: draws the job and the report that it carries.
import { h } from "./dom.js";
import { jobView } from "./job.js";
import { Page } from "./page.js";
import { themeButton } from "./theme.js";

const { job, report, exhibits } = JSON.parse(document.getElementById("data").textContent);
const page = new Page(() => [
  h("header.bar",
    h("span.brand", "ttfleet"),
    h("nav.quiet", job.ended ? "Report" : "A snapshot of a job that had not ended"),
    themeButton(page)),
  h("main", jobView(page, job, report)),
]);

page.exhibits = exhibits;
document.title = `${job.name} · ttfleet`;
addEventListener("hashchange", () => page.draw());
page.draw();
