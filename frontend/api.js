// The only module that talks to the server.

// Relative, like every address here, because a proxy may serve the dashboard under a path.
const BASE = new URL("../api/v1", import.meta.url).pathname;
const FINISHED = ["succeeded", "failed", "cancelled"];
export const NO_ANSWER = "The server did not answer. Check that Chromalex is still running.";
const origins = new WeakMap();
const cache = new Map();

export class ApiError extends Error {
  constructor(message, status = 0, { source, problems } = {}) {
    super(message);
    Object.assign(this, { status, source, problems });
  }

  /** The same request would be refused again. */
  get refused() {
    return [400, 404, 413, 422].includes(this.status);
  }
}

function url(path, query = {}) {
  const pairs = Object.entries(query ?? {}).flatMap(([key, value]) =>
    [value ?? []].flat().map((item) => [key, item]),
  );
  const search = String(new URLSearchParams(pairs));
  return BASE + path + (search && (path.includes("?") ? "&" : "?") + search);
}

async function send({ method, path, query, body }, signal) {
  const json = body !== undefined && !(body instanceof FormData);
  let response;
  try {
    response = await fetch(url(path, query), {
      method,
      signal,
      body: json ? JSON.stringify(body) : body,
      headers: json ? { "Content-Type": "application/json" } : {},
    });
  } catch (error) {
    throw signal?.aborted ? error : new ApiError(NO_ANSWER);
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(
    problem.detail ?? `The server answered with status ${response.status}.`,
    response.status,
    problem,
  );
}

/** Unlike a timer, this is not slowed in a hidden tab. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

async function call(request, { signal } = {}) {
  const response = await send(request, signal);
  if (response.status === 204) return null;
  const answer = await response.json();
  // WebKit may hand over a body while it measures the page, and drawing then would spoil its measures.
  await nextTask();
  signal?.throwIfAborted();
  if (answer instanceof Object) origins.set(answer, request);
  const result = answer?.status === "succeeded" ? answer.result : answer?.live?.result;
  if (result) origins.set(result, { method: "GET", path: `/jobs/${answer.id}` });
  return answer;
}

export function saveBlob(blob, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const api = {
  url,
  get: (path, query, options) => call({ method: "GET", path, query }, options),
  post: (path, body, options) => call({ method: "POST", path, body }, options),
  put: (path, body, options) => call({ method: "PUT", path, body }, options),
  patch: (path, body, options) => call({ method: "PATCH", path, body }, options),
  delete: (path, options) => call({ method: "DELETE", path }, options),

  /** A GET of something that never changes, made once. */
  cached(path) {
    if (!cache.has(path)) {
      const answer = api.get(path);
      cache.set(path, answer);
      answer.catch(() => cache.delete(path));
    }
    return cache.get(path);
  },

  blob: async (path) => (await send({ method: "GET", path })).blob(),

  async download(path, { query, body, name }) {
    const response = await send({ method: body === undefined ? "GET" : "POST", path, query, body });
    saveBlob(await response.blob(), name);
  },
};

/** The HTTP call that gave `result`, from which its CSV twin and its curl command follow. */
export const originOf = (result) => origins.get(result);

export const isFinished = (job) => FINISHED.includes(job.status);

export const jobPath = (id) => `/jobs/${encodeURIComponent(id)}`;

export const cancelJob = (id) => api.post(`${jobPath(id)}/cancel`);

/** The job for this request. It is not `fresh` if the server already had one. */
export async function submitJob(body) {
  const response = await send({ method: "POST", path: "/jobs", query: { reuse: true }, body });
  return { ...(await response.json()), fresh: response.status === 202 };
}

/** Stop and remove a job that nobody asked to keep. If that fails, it merely stays in the history. */
export const discardJob = (id) => api.delete(jobPath(id)).catch(() => {});

/**
 * Follow a job over server-sent events. Resolves to the finished job, with its result.
 * While the server is away, updates have `unreachable` set.
 */
export async function watchJob(id, onUpdate, { signal } = {}) {
  const path = jobPath(id);
  // Most jobs are done within this wait, and then no stream is needed.
  let job = await api.get(path, { wait: 0.15 }, { signal });
  while (!isFinished(job)) {
    onUpdate?.(job);
    await new Promise((resolve) => {
      const events = new EventSource(url(`${path}/events`));
      const close = () => {
        events.close();
        signal?.removeEventListener("abort", close);
        resolve();
      };
      signal?.addEventListener("abort", close);
      events.onmessage = ({ data }) => {
        job = { ...job, ...JSON.parse(data) };
        if (isFinished(job)) close();
        else onUpdate?.(job);
      };
      // A dropped stream reconnects by itself, so a job is followed across a restart of the server.
      events.onerror = () =>
        events.readyState === EventSource.CLOSED ? close() : onUpdate?.({ ...job, unreachable: true });
    });
    job = await api.get(path, { wait: 1 }, { signal });
  }
  return job;
}

/** A finished job's result, or the reason that it has none. */
export function resultOf(job) {
  if (job.status === "succeeded") return job.result;
  throw new ApiError(job.status === "cancelled" ? "The job was cancelled." : `The job failed: ${job.error}`);
}
