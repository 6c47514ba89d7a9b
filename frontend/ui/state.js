// A view's settings, held in the URL so that any page can be bookmarked, shared and reloaded.

// Browsers cap how often the address may be rewritten, and a dragged slider would pass the cap.
const URL_PAUSE_MS = 350;
const GESTURE_PAUSE_MS = 1000;
const CONTINUOUS = "textarea, input:is([type=range], [type=number], [type=text])";
const STEP = "step";

let acting = null;
// The last event that changed a setting, and the first event of the drag or the typing that it belongs to.
let gesture = {};
for (const type of [
  "input",
  "change",
  "click",
  "submit",
  "keydown",
  "pointerdown",
  "pointermove",
  "pointerup",
])
  document.addEventListener(type, (event) => (acting = event), { capture: true });

const continues = (event, last) =>
  event === last ||
  (event.timeStamp - last?.timeStamp < GESTURE_PAUSE_MS &&
    (event.repeat ||
      ["pointermove", "pointerup"].includes(event.type) ||
      (event.target === last.target && event.target.matches(CONTINUOUS))));

/** Whether the event that is being handled, if any, is the user's first of a gesture. */
function beginsGesture() {
  if (!acting?.eventPhase) return false;
  const begins = !continues(acting, gesture.last);
  gesture = { first: begins ? acting : gesture.first, last: acting };
  return begins;
}

/** What stands for the gesture that is changing a setting just now, or null. One drag of a slider is one gesture. */
export const currentGesture = () => (gesture.last?.eventPhase ? gesture.first : null);

/** Whether the present entry of the history is one that a page's own settings wrote. */
export const isStep = () => history.state === STEP;

export function currentLocation() {
  const [, path, search] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { path: path === "/" ? "" : path, query: new URLSearchParams(search) };
}

const encode = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export function href(path, query = {}) {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = String(new URLSearchParams(pairs.map(([key, value]) => [key, encode(value)])));
  return `#${path}${search && "?"}${search}`;
}

export function navigate(path, query) {
  location.hash = href(path, query);
}

function decode(text, fallback) {
  if (text === null) return fallback;
  if (typeof fallback === "string") return text;
  try {
    const value = JSON.parse(text);
    return fallback === null || value === null || value.constructor === fallback.constructor
      ? value
      : fallback;
  } catch {
    return fallback ?? text;
  }
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function createState(path, defaults, signal) {
  const { query } = currentLocation();
  const watchers = [];
  let written = location.hash;
  let pause = null;
  let stale = false;

  function writeUrl() {
    stale = pause !== null;
    // A hash that we did not write means that the user is on the way to another page.
    if (stale || signal.aborted || location.hash !== written) return;
    const changed = Object.entries(state.values).filter(([key, value]) => !same(value, defaults[key]));
    history.replaceState(STEP, "", href(path, Object.fromEntries(changed)));
    written = location.hash;
    pause = setTimeout(catchUp, URL_PAUSE_MS);
  }

  function catchUp() {
    clearTimeout(pause);
    pause = null;
    if (stale) writeUrl();
  }

  function beginStep() {
    catchUp();
    if (location.hash !== written) return;
    history.replaceState(STEP, "");
    history.pushState(STEP, "");
    clearTimeout(pause);
    pause = null;
  }

  // The click may be on a link, and Back must then find the settings as they were left.
  document.addEventListener("click", catchUp, { capture: true, signal });

  const state = {
    values: Object.fromEntries(
      Object.entries(defaults).map(([key, value]) => [key, decode(query.get(key), value)]),
    ),

    /** Back undoes each gesture. A change that the user made before an `await` has to say that it is a `step`. */
    set(changes, { step } = {}) {
      const changed = Object.keys(changes).filter((key) => !same(changes[key], state.values[key]));
      if (!changed.length || signal.aborted) return;
      if (beginsGesture() || step) beginStep();
      state.values = { ...state.values, ...changes };
      for (const { callback, keys } of [...watchers]) {
        if (!keys || keys.some((key) => changed.includes(key))) callback(state.values);
      }
      // Last, so that the address never pairs the new settings with a job that a watcher has just dropped.
      writeUrl();
    },

    /** Call back now, and whenever one of `keys` (by default, any) changes. */
    watch(callback, keys) {
      watchers.push({ callback, keys });
      return callback(state.values);
    },

    /** The properties that tie a control to one key, in both directions. */
    bind: (key) => ({
      field: key,
      value: state.values[key],
      onChange: (value) => state.set({ [key]: value }),
      subscribe: (setValue) => watchers.push({ callback: (values) => setValue(values[key]), keys: [key] }),
    }),
  };
  return state;
}
