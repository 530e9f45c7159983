// Draws whatever the URL says. A view is an async function that gives { element, summary }.

import { ask, latestOnly } from "./api.js";
import { focusBox, setQuery, startBox, typedQuery } from "./box.js";
import { comparisonView } from "./comparison.js";
import { counted, failure, make } from "./elements.js";
import { filterChips } from "./facets.js";
import { mapView } from "./map.js";
import { keepPlace, restorePlace } from "./place.js";
import { showReader } from "./reader.js";
import { resultsView } from "./results.js";
import {
  FROM_THE_TOP,
  LISTING,
  changed,
  followLinks,
  go,
  readState,
  setTypedFilters,
} from "./state.js";
import { welcomeView } from "./welcome.js";

const VIEWS = [
  { name: undefined, label: "Results", draw: resultsView },
  { name: "compare", label: "Tagged and untagged", draw: comparisonView },
  { name: "map", label: "Map", draw: mapView },
];
const MENUS = { sort: "cosine", rank: "hybrid" }; // each with its default, which the URL omits

const byId = (id) => document.getElementById(id);
const main = byId("view");
const nextSignal = latestOnly();
const subjectOf = (state) => state.q ?? state.like ?? state.filter.join(" ");
let drawn; // The state that is on the screen, or on its way there.

async function draw(state, { onlyLonger }) {
  const signal = nextSignal();
  const asked = subjectOf(state);
  const views = VIEWS.filter(({ name }) => name !== "compare" || state.q);
  const view = views.find(({ name }) => name === state.view) ?? VIEWS[0];
  const listed = main.querySelectorAll(".hit").length;
  const hadFocus = main.contains(document.activeElement);
  document.title = asked ? `${asked} · lsa-search` : "lsa-search";
  main.ariaBusy = true;
  byId("status").textContent = "Searching…";
  setTypedFilters([]);
  let shown;
  try {
    const about = await ask("about", {}, signal);
    drawHeader(state, view, about);
    shown = await (asked ? view.draw : welcomeView)(state, about, signal);
  } catch (error) {
    shown = { element: failure(error, () => go(location.search || "?")), summary: "" };
  }
  if (signal.aborted) return;
  main.replaceChildren(shown.element);
  byId("status").textContent = shown.summary;
  if (onlyLonger) main.querySelectorAll(".hit h3 a")[listed]?.focus({ preventScroll: true });
  else if (!restorePlace() && hadFocus) main.focus({ preventScroll: true });
  main.ariaBusy = null;
}

function drawHeader(state, shown, about) {
  const tags = { fine: "", coarse: " · coarse tags", none: " · no tags" }[about.tags];
  byId("about").replaceChildren(
    make("b", about.index),
    ` · ${counted(about.documents, "document")}${tags}`,
  );
  byId("fault").hidden = !about.fault;
  byId("fault").textContent = `This is the last version that could be opened. ${about.fault}`;
  byId("coarse").hidden = about.tags !== "coarse";
  byId("toolbar").hidden = !subjectOf(state);
  byId("filters").replaceChildren(...filterChips(state));
  for (const [key, usual] of Object.entries(MENUS)) {
    byId(key).value = state[key] ?? usual;
    byId(key).hidden = shown.name === "compare";
  }
  for (const [n, view] of VIEWS.entries()) {
    const tab = byId("views").children[n];
    tab.href = changed({ ...FROM_THE_TOP, view: view.name });
    tab.ariaCurrent = view === shown ? "page" : null;
    tab.hidden = view.name === "compare" && (about.tags === "none" || !state.q);
  }
}

function render({ again } = {}) {
  const [before, state] = [drawn, readState()];
  const differs = (key) => !before || String(before[key]) !== String(state[key]);
  const other = again || LISTING.some(differs);
  drawn = state;
  if (again || differs("q") || differs("like")) setQuery(state.q ?? "");
  if (other || differs("top")) draw(state, { onlyLonger: !other });
  showReader(state);
}

// What has been typed since the last search is searched for in the chosen way.
function onMenu({ target: { id, value } }) {
  const q = typedQuery();
  const subject = q ? { q, like: undefined } : {};
  go(changed({ ...FROM_THE_TOP, ...subject, [id]: value === MENUS[id] ? undefined : value }));
}

// "/" goes to the box, and the arrow keys walk from there through the results.
function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (byId("reader").open || event.isComposing) return;
  const stops = [byId("query"), ...main.querySelectorAll(".hit h3 a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const next = step && stops.includes(target) && stops[stops.indexOf(target) + step];
  if (key === "/" && target !== stops[0]) focusBox();
  else if (next) next.focus();
  else return;
  event.preventDefault();
}

main.tabIndex = -1;
byId("views").append(...VIEWS.map(({ label }) => make("a", label)));
for (const key of Object.keys(MENUS)) byId(key).addEventListener("change", onMenu);
addEventListener("keydown", onKey);
addEventListener("state", ({ detail }) => render(detail));
followLinks();
keepPlace();
startBox();
render();
if (!location.search) focusBox();
