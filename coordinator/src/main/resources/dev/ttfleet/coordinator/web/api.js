// The coordinator's routes, called with one user's token.

const PATIENCE_MS = 60_000;
const LOG_HEAD = 100_000;
const LOG_TAIL = 300_000;
const LOG_MOST = 32 << 20;

export class Api {
  #token;

  /** The token's name and role, once it has been checked. */
  user = null;

  constructor(token) {
    this.#token = token;
  }

  async get(path) {
    return (await this.#call("GET", path)).json();
  }

  async post(path, body) {
    return (await this.#call("POST", path, body && JSON.stringify(body))).json();
  }

  /** A long log loses its middle: the start says what ran, and the end how it failed. */
  async log(path) {
    const reader = (await this.#call("GET", path)).body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    let read = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      read += part.value.length;
      text += part.value;
      if (text.length > LOG_HEAD + LOG_TAIL) text = text.slice(0, LOG_HEAD) + text.slice(-LOG_TAIL);
      if (read > LOG_MOST) {
        await reader.cancel();
        return `${text.slice(0, LOG_HEAD)}\n== the rest is left out; ttfleet logs prints it all ==\n`;
      }
    }
    if (read === text.length) return text;
    return `${text.slice(0, LOG_HEAD)}\n== the middle is left out; ttfleet logs prints it all ==\n${text.slice(LOG_HEAD)}`;
  }

  async download(path, name) {
    const link = document.createElement("a");
    // As plain bytes, so that no browser shows it as a page of this origin.
    const bytes = await (await this.#call("GET", path)).arrayBuffer();
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
  }

  /** An error has the reply's `status`, or none if there was no reply. */
  async #call(method, path, body) {
    const headers = { Authorization: `Bearer ${this.#token}` };
    const reply = await fetch(`api/v1${path}`, { method, headers, body, signal: AbortSignal.timeout(PATIENCE_MS) })
      .catch((cause) => Promise.reject(new Error("the coordinator does not answer", { cause })));
    if (reply.ok) return reply;
    const refusal = await reply.json().catch(() => ({}));
    throw Object.assign(new Error(refusal.error ?? `the reply was ${reply.status}`), { status: reply.status });
  }
}

/** A template tag for paths, which encodes each value. */
export function route(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}
