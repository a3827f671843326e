// What a view draws with: its address, its user's choices, and the coordinator if there is one.
import { h, render } from "./dom.js";

/** A held arrow key passes many cells, and only the one that it stops on is worth a request. */
const SETTLE_MS = 120;
/** An answer this fresh stands until the page's next refresh, whatever has changed. */
const FRESH_MS = 500;
/** In pixels, at the least: where a page's first table has its first row, and that row's height. */
const TABLE = { top: 100, height: 27 };

export class Page {
  #view;
  #loads = new Map();
  #wanted = new Set();
  #openedAt = -Infinity;
  #hurrying = false;
  #frame;
  #folded = false;
  /** Whether a link has named something that has yet to be scrolled to. */
  #linked = true;

  /** Null in a report file, and before sign-in. */
  api = null;
  /** Does what a button asks for: `act((api) => …, question)`. Null in a report file. */
  act = null;
  /** The few logs and diffs that a report file holds. */
  exhibits = null;
  /** Filters and the like, which are forgotten at the next page. */
  choices = {};

  constructor(view) {
    this.#view = view;
    addEventListener("hashchange", () => { this.#linked = true; });
    addEventListener("resize", () => this.draw());
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.opened) this.open(null);
    });
    // A key may search the page, or jump to its end.
    addEventListener("keydown", () => this.#unfold());
    addEventListener("beforeprint", () => this.#unfold());
    addEventListener("scroll", () => scrollY > 0 && this.#unfold());
  }

  get path() {
    return location.hash.slice(1).split("?")[0];
  }

  /** What the dock shows. It is part of the address, so a link can name a point. */
  get opened() {
    return this.#query.get("open");
  }

  /** The words in the page's search box. They are in the address too, so Back finds them again. */
  get filter() {
    return this.#query.get("q") ?? "";
  }

  get #query() {
    return new URLSearchParams(location.hash.split("?")[1]);
  }

  #address(name, value) {
    const query = this.#query;
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, "", `#${this.path}${query.size ? `?${query}` : ""}`);
  }

  search(words) {
    this.#address("q", words);
    this.draw();
  }

  open(id) {
    this.#hurrying = performance.now() - this.#openedAt < SETTLE_MS;
    this.#openedAt = performance.now();
    // A suite's heat map stays when the dock of one of its points closes.
    id ??= /^(k\d+@)./.exec(this.opened)?.[1] ?? null;
    const leaving = id == null && document.activeElement.closest(".dock");
    this.#address("open", id);
    this.#linked = false;
    if (!document.activeElement.closest(".dock")) this.opener = document.activeElement;
    this.draw();
    if (leaving) this.opener?.focus();
  }

  /** The room for a picture, in pixels. */
  get width() {
    const whole = document.documentElement.clientWidth;
    return Math.max(330, Math.min(whole, 1680) - (whole > 800 ? 48 : 24));
  }

  /** The room for a chart's labels, on its left. */
  get gutter() {
    return this.width < 640 ? 112 : 190;
  }

  /** How many of so many rows to draw: those that fill the window, until the user looks further. A file draws them all. */
  rowsInSight(rows, { top, height } = TABLE) {
    const inSight = this.api && !this.choices.unfolded ? Math.max(1, Math.ceil((innerHeight - top) / height)) : rows;
    this.#folded ||= inSight < rows;
    return Math.min(rows, inSight);
  }

  /** Whether this draw has left rows out. Whatever follows them is out of sight too. */
  get folded() {
    return this.#folded;
  }

  #unfold() {
    if (this.#folded) this.choose({ unfolded: true });
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    this.draw();
  }

  /**
   * Gives `{value}` or `{error}`, or `{}` until `fetch` has answered. It fetches again when `version` changes, and
   * shows the earlier answer meanwhile. It also does after any error but a refusal.
   */
  load(key, version, fetch) {
    this.#wanted.add(key);
    const load = this.#loads.get(key) ?? { result: {}, version: NaN, at: -Infinity };
    this.#loads.set(key, load);
    if (load.version !== version && !load.busy && performance.now() - load.at > FRESH_MS) {
      Object.assign(load, { version, busy: true });
      const begin = async () => {
        if (this.#loads.get(key) !== load) return;
        load.result = await fetch().then((value) => ({ value }), (error) => ({ error }));
        if (load.result.error && !(load.result.error.status < 500)) load.version = NaN;
        Object.assign(load, { busy: false, at: performance.now() });
        this.#drawSoon();
      };
      // Not a timer, which would hold the request back until the page had been painted.
      if (this.#hurrying) setTimeout(begin, SETTLE_MS);
      else begin();
    }
    return load.result;
  }

  /** Answers that arrive together are drawn together. */
  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.#wanted.clear();
    this.#folded = false;
    render(document.getElementById("root"), h("div", this.#view(this)));
    for (const key of this.#loads.keys()) {
      if (!this.#wanted.has(key)) this.#loads.delete(key);
    }
    const linked = this.#linked && this.opened && document.querySelector('.heat .cursor, main [aria-expanded="true"]');
    if (linked) {
      this.#linked = false;
      linked.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
}
