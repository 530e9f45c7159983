// The page's state is its URL, so that links, reloading and Back all work alike.

// The keys that decide which results are listed.
export const LISTING = ["q", "like", "filter", "view", "rank", "sort", "offset"];
const KEYS = [...LISTING, "top", "doc", "passage", "find"];

// `filter` is a list, and every other value a string or undefined.
export function readState() {
  const given = new URLSearchParams(location.search);
  const state = Object.fromEntries(KEYS.map((key) => [key, given.get(key) || undefined]));
  return { ...state, filter: given.getAll("filter").filter(Boolean) };
}

// The address of the present state with some changes.
export function changed(changes) {
  const state = { ...readState(), ...changes };
  const pairs = KEYS.flatMap((key) => [state[key]].flat().map((value) => [key, value]));
  return `?${new URLSearchParams(pairs.filter(([, value]) => value !== undefined && value !== ""))}`;
}

// Changes that close the reader, and that also return to the start of the list.
export const CLOSED = { doc: undefined, passage: undefined, find: undefined };
export const FROM_THE_TOP = { ...CLOSED, top: undefined, offset: undefined };

// What the server needs to know of a state, in the API's names.
export const searchOf = ({ q, like, filter, rank, sort, top, offset }) => ({
  ...{ q, like, rank, sort, top, offset },
  filters: filter.join(" ") || undefined,
});

// Filters that were typed into the query. They stay when a link leads to another one.
let typedFilters = [];
export const setTypedFilters = (filters) => (typedFilters = filters);
const keptFilters = () => [...new Set([...readState().filter, ...typedFilters])];

export const toQuery = (q) => changed({ ...FROM_THE_TOP, q, like: undefined });
export const toTerm = (q) =>
  changed({ ...FROM_THE_TOP, q, like: undefined, filter: keptFilters() });
export const toLike = (like) =>
  changed({ ...FROM_THE_TOP, like, q: undefined, view: undefined, filter: keptFilters() });
export const toFilters = (filter) => changed({ ...FROM_THE_TOP, filter });
export const toDocument = ({ id, passage }) => changed({ ...CLOSED, doc: id, passage });

// What a history entry keeps beside its URL: the scroll position, the focus, and what is unfolded.
export const savedState = () => history.state ?? {};
export const saveState = (facts) => history.replaceState({ ...savedState(), ...facts }, "");

const listingOf = (url) => LISTING.map((key) => url.searchParams.getAll(key)).join("\n");

export function go(address, { replace = false } = {}) {
  dispatchEvent(new Event("leaving"));
  const [from, to] = [new URL(location), new URL(address, location)];
  const same = from.search === to.search;
  const kept = !same && listingOf(from) === listingOf(to) ? savedState() : null;
  history[replace || same ? "replaceState" : "pushState"](kept, "", address);
  dispatchEvent(new CustomEvent("state", { detail: { again: same } }));
}

export function followLinks() {
  addEventListener("popstate", () => dispatchEvent(new CustomEvent("state", { detail: {} })));
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (event.detail > 1) return; // The first click of a double one has done the work.
    go(link.getAttribute("href"), { replace: "replace" in link.dataset });
  });
}
