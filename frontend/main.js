// The shell: builds the navigation, and mounts the view that the URL's hash names.

import { api, ApiError, NO_ANSWER } from "./api.js";
import { basePath, HOME, MENU, ROUTES } from "./routes.js";
import { h, setChildren } from "./ui/dom.js";
import { errorNotice, spinner } from "./ui/feedback.js";
import { pageHeader } from "./ui/layout.js";
import { createState, currentLocation, href, isStep } from "./ui/state.js";
import { installTooltips } from "./ui/tooltip.js";

const main = document.querySelector("main");
const navigation = document.querySelector("#navigation");
const menuButton = document.querySelector("#menu-button");
let leaving = null;
let shownPath = null;

function buildNavigation() {
  const link = ({ title, about, pages }) =>
    h("li", h("a", { href: href(basePath(pages[0])), title: about }, title));
  for (const [group, entries] of Map.groupBy(MENU, (entry) => entry.group)) {
    navigation.append(
      h(
        "div",
        group && h("p", { id: `group-${group}` }, group),
        h("ul", { "aria-labelledby": group && `group-${group}` }, entries.map(link)),
      ),
    );
  }
  navigation.lastChild.lastChild.append(h("li", h("a", { href: "docs" }, "API reference")));
  document.querySelector(".brand img").src = document.querySelector("link[rel=icon]").href;
  menuButton.onclick = () => menuButton.setAttribute("aria-expanded", menuButton.ariaExpanded !== "true");
  document.querySelector("#skip").onclick = () => main.focus();
}

function match(path) {
  for (const route of ROUTES) {
    const pattern = route.path.replace("/:id?", "(?:/([^/]+))?").replace("/:id", "/([^/]+)");
    const found = path.match(`^${pattern}/?$`);
    if (found) return { route, id: found[1] };
  }
  return {};
}

/** Marks the page in the menu, and gives the tabs of its entry if that has several. */
function locate(route) {
  const tabs = route?.entry.pages.filter((page) => page.title) ?? [];
  const menuLink = route && href(basePath(route.entry.pages[0]));
  for (const link of navigation.querySelectorAll("a"))
    link.ariaCurrent = link.hash === menuLink ? (tabs.length ? "true" : "page") : null;
  const tab = (page) =>
    h(
      "a",
      { href: href(basePath(page)), "aria-current": basePath(page) === basePath(route) ? "page" : null },
      page.title,
    );
  return tabs.length > 0 && h("nav", { class: "tabs", "aria-label": route.entry.title }, tabs.map(tab));
}

/** The address of the linked job's own page, if no other can show the job: it or its data have been deleted. */
async function detour(signal) {
  const { query } = currentLocation();
  const id = query.get("job");
  // The page that was asked for reports any fault in its own way.
  const found = id && (await api.get("/jobs", { id }, { signal }).catch(() => null));
  if (!found) return null;
  const [job] = found.jobs;
  // With its settings in the address, a page can do without the job.
  const stranded = job ? job.deleted_datasets.length > 0 : query.size === 1;
  return stranded && href(`/jobs/${encodeURIComponent(id)}`);
}

async function mount() {
  const arriving = leaving === null;
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const path = currentLocation().path || HOME;
  const { route, id } = match(path);
  const root = h("div", { class: "view", "aria-busy": "true" }, spinner());
  // Back and Forward between one page's settings keep the reader's place.
  const stepping = shownPath === (shownPath = path) && isStep();
  main.style.minHeight = stepping ? `${scrollY + innerHeight}px` : null;
  setChildren(main, locate(route), root);
  document.title = `${route ? (route.title ?? route.entry.title) : "No such page"} · Chromalex`;
  menuButton.setAttribute("aria-expanded", "false");
  if (!arriving) {
    main.focus({ preventScroll: true });
    if (!stepping) window.scrollTo(0, 0);
  }
  try {
    if (!route) return root.append(pageHeader("No such page", "Choose a page from the menu."));
    const detouring = detour(signal);
    const { default: show } = await route.load().catch((error) => {
      // A failed fetch is a TypeError; a fault in the module's text is not.
      if (error instanceof TypeError) return {};
      throw error;
    });
    const elsewhere = await detouring;
    if (signal.aborted) return;
    if (elsewhere) return location.replace(elsewhere);
    // A browser does not ask twice for a module that failed to load, so only a reload can help.
    if (!show) return root.append(errorNotice(new ApiError(NO_ANSWER), () => location.reload()));
    const params = id ? { id: decodeURIComponent(id) } : {};
    await show({ root, params, signal, stepping, state: (defaults) => createState(path, defaults, signal) });
  } catch (error) {
    if (!signal.aborted) root.append(errorNotice(error, mount));
  } finally {
    root.querySelector(":scope > .spinner")?.remove();
    root.removeAttribute("aria-busy");
  }
}

buildNavigation();
installTooltips();
window.addEventListener("hashchange", mount);
mount();
