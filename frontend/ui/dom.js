// Element builders. Strings always become text nodes, so users' text can never be read as markup.

const PROPERTIES = new Set(["value", "checked", "selected"]);
let lastId = 0;

export const uniqueId = (prefix) => `${prefix}-${++lastId}`;

/** Children as a flat list, without the null, false and "" that conditional content leaves. */
export const nodes = (...children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, rest) {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  if (rest.length) for (const child of nodes(rest)) element.append(child);
  for (const name in props) {
    const value = props[name];
    if (value === null || value === undefined) continue;
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export const h = (tag, ...rest) => build(document.createElement(tag), rest);
export const s = (tag, ...rest) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);

/** What a control is, to its user: its words, and in a table the row that it acts on. */
const identity = (control) =>
  [control.tagName, control.textContent, control.closest("tr")?.querySelector("a")?.href].join();

/** A button or link that was built anew takes over the focus from the one that it replaces. */
function refocus(parent, focused) {
  const twins = () =>
    [...parent.querySelectorAll("a, button")].filter((each) => identity(each) === identity(focused));
  const found = parent.contains(focused) ? [focused] : twins();
  if (found.length === 1) found[0].focus({ preventScroll: true });
}

/** Replace an element's children. Those that stay are not moved, so they keep focus and pointer capture. */
export function setChildren(parent, ...children) {
  const wanted = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const kept = new Set(wanted);
  const focused = document.activeElement;
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, index) => {
    if (parent.childNodes[index] !== child) parent.insertBefore(child, parent.childNodes[index] ?? null);
  });
  if (focused && focused !== document.activeElement) refocus(parent, focused);
}

export function useStyles(url) {
  if ([...document.querySelectorAll("link")].some((link) => link.href === String(url))) return;
  document.head.append(h("link", { rel: "stylesheet", href: url }));
}

/** Scrolls to the element, and holds it there while the page above it fills, until the user takes over. */
export function reveal(element, { root, signal, stepping }) {
  // Back and Forward keep the reader's place.
  if (stepping) return;
  const follower = new ResizeObserver(() => element.scrollIntoView());
  follower.observe(root);
  const release = () => follower.disconnect();
  signal.addEventListener("abort", release);
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, release, { once: true, signal });
}
