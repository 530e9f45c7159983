// The page's state is its URL, so that links, reloading and Back all work alike.

const KEYS = ["q", "like", "view", "rank", "top", "doc", "passage"];

export function readState() {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) || undefined]));
}

// The address of the present state with some changes.
export function changed(changes) {
  const state = { ...readState(), ...changes };
  return `?${new URLSearchParams(KEYS.filter((key) => state[key]).map((key) => [key, state[key]]))}`;
}

export const CLOSED = { doc: undefined, passage: undefined };
const AFRESH = { ...CLOSED, q: undefined, like: undefined, top: undefined };

export const toQuery = (q) => changed({ ...AFRESH, q });
export const toLike = (like) => changed({ ...AFRESH, like, view: undefined });
export const toDocument = ({ id, passage }) => changed({ doc: id, passage });

export function go(address, { replace = false } = {}) {
  const same = new URL(address, location).search === location.search;
  history[replace || same ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new CustomEvent("state", { detail: { again: same } }));
}

export function followLinks() {
  addEventListener("popstate", () => dispatchEvent(new CustomEvent("state", { detail: {} })));
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"), { replace: "replace" in link.dataset });
  });
}
