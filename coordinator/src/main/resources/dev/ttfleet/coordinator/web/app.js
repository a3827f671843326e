// The live pages: who is signed in, which page the address names, and keeping it fresh.
import { Api } from "./api.js";
import { h } from "./dom.js";
import { fleetPage } from "./fleet.js";
import { editorPage } from "./editor.js";
import { jobPage } from "./job-page.js";
import { jobsPage } from "./jobs.js";
import { Page } from "./page.js";
import { signInForm } from "./sign-in.js";
import { recall, remember } from "./storage.js";
import { themeButton } from "./theme.js";

const REFRESH_MS = 1000;
/** A huge report is fetched less often, so that one tab does not keep a thread busy. */
const REST_PER_FETCH = 4;
/** Together, these are how long a page can look live after the coordinator has stopped. */
const LONGEST_REST_MS = 5000;
const SILENCE_MS = 4000;

const tabs = new BroadcastChannel("ttfleet");
const page = Object.assign(new Page(view), { act });
let shown = {};
let timer;
let latest = 0;

/** A page is `{fetch(page, earlier), title(data), view(page, data)}`. */
function current() {
  const [, name, id] = page.path.split("/");
  if (name === "fleet") return fleetPage;
  if (name === "new") return editorPage(id);
  return name === "jobs" && id ? jobPage(id) : jobsPage;
}

async function refresh() {
  clearTimeout(timer);
  if (!page.api || (document.hidden && shown.data)) return;
  const mine = ++latest;
  const began = performance.now();
  const silence = setTimeout(() => {
    if (mine !== latest) return;
    shown.fault = new Error("the coordinator has not answered yet");
    page.draw();
  }, SILENCE_MS);
  const result = await fetchCurrent(page.api).catch((fault) => ({ fault }));
  clearTimeout(silence);
  if (mine !== latest) return;
  if (result.fault?.status === 401 || result.fault?.status === 403) return signOut(result.fault.message);
  Object.assign(shown, result);
  timer = setTimeout(refresh, Math.max(REFRESH_MS, Math.min(LONGEST_REST_MS, (performance.now() - began) * REST_PER_FETCH)));
  page.draw();
}

async function fetchCurrent(api) {
  api.user ??= await api.get("/whoami");
  return { data: await current().fetch(page, shown.data), fault: null, at: new Date() };
}

/** Does what a button asks for, after `question` if it cannot be undone. */
async function act(action, question) {
  if (question && !confirm(question)) return;
  shown.refusal = await action(page.api).then(() => null, (error) => error.message);
  await refresh();
}

function signIn(token, lasting) {
  // A header can hold nothing else, and fetch would fail as it does for a dead coordinator.
  if (!/^[!-~]+$/.test(token)) return signOut("a token is one word of plain ASCII; paste it again");
  remember("token", token, lasting);
  page.api = new Api(token);
  start();
}

function signOut(refusal) {
  remember("token", null);
  page.api = null;
  latest++;
  shown = { refusal };
  page.draw();
  document.getElementById("token").focus();
}

function signOutEverywhere() {
  tabs.postMessage("sign out");
  signOut();
}

function start() {
  shown = { path: page.path };
  page.choices = {};
  // The request travels while the old page is taken down.
  refresh();
  page.draw();
}

function view() {
  const { data, fault, refusal, at } = shown;
  document.title = data ? `${current().title(data)} · ttfleet` : "ttfleet";
  if (!page.api) return [bar(), signInForm(signIn, refusal)];
  const dismiss = () => Object.assign(shown, { refusal: null }) && page.draw();
  return [
    bar(),
    h("div.alerts", { role: "alert" },
      fault && h("p", data ? `Not updated since ${at.toLocaleTimeString("sv-SE")}: ` : "", fault.message),
      refusal && h("p", refusal, h("button", { onclick: dismiss }, "Dismiss"))),
    h("main", { "data-key": `page ${page.path}` },
      data ? current().view(page, data) : !fault && h("p.quiet", "Loading…")),
  ];
}

function bar() {
  const user = page.api?.user;
  const onFleet = current() === fleetPage;
  const link = (href, text, here) => h("a", { href, "aria-current": here && "page" }, text);
  return h("header.bar",
    h("span.brand", "ttfleet"),
    h("nav", page.api && [link("#/jobs", "Jobs", !onFleet), link("#/fleet", "Fleet", onFleet)]),
    h("span.quiet", user && (user.name === user.role ? user.name : `${user.name} (${user.role})`)),
    themeButton(page),
    page.api && h("button.plain", { onclick: signOutEverywhere }, "Sign out"));
}

addEventListener("hashchange", () => {
  if (page.path === shown.path || !page.api) return page.draw();
  start();
  scrollTo(0, 0);
});
document.addEventListener("visibilitychange", refresh);
tabs.onmessage = () => signOut();
// The second half of a double click would undo the first, or start a second job.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button:not(.plain, .link)") && event.stopPropagation(), true);

page.api = recall("token") && new Api(recall("token"));
start();
