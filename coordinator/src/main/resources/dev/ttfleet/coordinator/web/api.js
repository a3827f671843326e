// The coordinator's routes, called with one user's token.

const PATIENCE_MS = 60_000;
const LONG_PATIENCE_MS = 30 * 60_000;
const BYTES_A_LOG = 60_000;
const CHARACTERS_OF_LOGS = 250_000;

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

  /** It may have to fetch the job's source first. */
  async submit(text, parameters) {
    return (await this.#call("POST", `/jobs?${new URLSearchParams(parameters)}`, text, LONG_PATIENCE_MS)).json();
  }

  /** Each long log loses its middle, and a long row of logs its end. `times` raises both limits. */
  async log(path, query, times = 1) {
    const reply = await this.#call("GET", `${path}?${new URLSearchParams({ ...query, max_bytes: BYTES_A_LOG * times })}`);
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      text += part.value;
      if (text.length > CHARACTERS_OF_LOGS * times) {
        await reader.cancel();
        return `${text.slice(0, CHARACTERS_OF_LOGS * times)}\n== further lines are left out; ttfleet logs prints them ==\n`;
      }
    }
    return text;
  }

  async download(path, name) {
    save(await (await this.#call("GET", path, null, LONG_PATIENCE_MS)).blob(), name);
  }

  /** An error has the reply's `status`, or none if there was no reply. */
  async #call(method, path, body, patience = PATIENCE_MS) {
    const headers = { Authorization: `Bearer ${this.#token}` };
    const reply = await fetch(`api/v1${path}`, { method, headers, body, signal: AbortSignal.timeout(patience) })
      .catch((cause) => Promise.reject(new Error("the coordinator does not answer", { cause })));
    if (reply.ok) return reply;
    const refusal = await reply.json().catch(() => ({}));
    throw Object.assign(new Error(refusal.error ?? `the reply was ${reply.status}`), { status: reply.status });
  }
}

export function save(content, name) {
  const link = document.createElement("a");
  // As plain bytes, so that no browser shows it as a page of this origin.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}

/** A template tag for paths, which encodes each value. */
export function route(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}
