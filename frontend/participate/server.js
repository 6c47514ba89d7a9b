// The participant's calls. An answer waits in localStorage until the server has acknowledged it.

const RETRY_MS = 1000;
const TIMEOUT_MS = 10_000;
export const NOT_FOUND = 404;
const INVALID = 422;

const link = location.pathname.split("/").at(-1);
const prefix = `chromalex:${link}:`;
const OUTBOX = `${prefix}answer:`;

/** The server understood the call and will not do it, so trying again is of no use. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Dispatches "offline" and "online". */
export const connection = new EventTarget();

/** What this browser keeps across a reload, for this link. */
export const kept = {
  get: (name) => localStorage.getItem(prefix + name),
  set: (name, value) => localStorage.setItem(prefix + name, value),
  remove: (name) => localStorage.removeItem(prefix + name),
};

async function attempt(method, path, body) {
  const response = await fetch(`/api/v1/participate/${link}${path}`, {
    method,
    body,
    headers: body ? { "Content-Type": "application/json" } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  const isImage = response.headers.get("Content-Type")?.startsWith("image/");
  return [response, await (isImage ? response.blob() : response.json())];
}

/** Keeps trying until the server answers. Every call here is safe to repeat. */
export async function call(method, path, body) {
  for (;;) {
    const [response, content] = await attempt(method, path, body).catch(() => []);
    connection.dispatchEvent(new Event(response ? "online" : "offline"));
    if (response?.ok) return content;
    if (response) throw new Refusal(response.status, content.detail);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** The browser chooses the key, so that repeating the call that enrolls cannot enroll twice. */
export function newSessionKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const waiting = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(OUTBOX))
    .sort();

async function sendWaiting(isHopeless) {
  for (let key; (key = waiting()[0]);) {
    const [session, number] = key.slice(OUTBOX.length).split(":");
    try {
      await call("PUT", `/sessions/${session}/trials/${Number(number)}`, localStorage.getItem(key));
    } catch (refusal) {
      if (!isHopeless(refusal)) throw refusal;
    }
    localStorage.removeItem(key);
  }
}

/** Sends what an earlier visit left, dropping only what the server can never take: an erased session's. */
export const sendLeftovers = () => sendWaiting(({ status }) => [NOT_FOUND, INVALID].includes(status));

let sending = Promise.resolve();

/** Resolves once every queued answer is stored. */
export const allStored = () => sending;

export function queueAnswer(session, number, answer) {
  localStorage.setItem(`${OUTBOX}${session}:${String(number).padStart(5, "0")}`, JSON.stringify(answer));
  sending = sending.then(() => sendWaiting(() => false));
  // The participant was erased. Loading again shows what the server now allows.
  sending.catch(() => location.reload());
}
