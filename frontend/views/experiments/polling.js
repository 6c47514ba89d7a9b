import { api } from "../../api.js";
import { emptyState, href, linkButton } from "../../ui/index.js";

const NOT_FOUND = 404;
const REFRESH_MS = 4000;

/** Call `poll` every few seconds while the view is on screen. */
export function keepPolling(view, poll) {
  const timer = setInterval(() => document.hidden || poll(), REFRESH_MS);
  view.signal.addEventListener("abort", () => clearInterval(timer));
}

/** Fill a pane and keep it current. `draw` is called only for what has changed. Returns a function that refreshes. */
export function livePane(view, results, fetcher, draw) {
  let shown = null;
  function drawChanged(fetched) {
    const text = JSON.stringify(fetched);
    return text !== shown && ((shown = text), draw(fetched));
  }
  let turn = 0;
  function refresh() {
    turn += 1;
    return results.load(fetcher, drawChanged);
  }
  // Fetched outside the pane, which would otherwise look busy every few seconds.
  keepPolling(view, () => {
    const asked = turn;
    fetcher(view.signal).then(
      (fetched) => asked === turn && results.load(() => fetched, drawChanged),
      refresh,
    );
  });
  return refresh;
}

/** Gets the page's study or group. If that is gone, as after another tab has deleted it, the page says only that. */
export const fetchOrSayGone = (view, path) =>
  api.get(path, {}, { signal: view.signal }).catch((error) => {
    if (error.status !== NOT_FOUND) throw error;
    const list = linkButton("All studies", href("/experiments"));
    view.root.replaceChildren(
      emptyState("This study or group is not here", "It may have been deleted.", list),
    );
    return null;
  });
