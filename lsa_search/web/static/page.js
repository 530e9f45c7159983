// Draws whatever the URL says. A view is an async function that gives { element, summary }.

import { ask, latestOnly } from "./api.js";
import { focusBox, setQuery, startBox } from "./box.js";
import { comparisonView } from "./comparison.js";
import { counted, failure, make } from "./elements.js";
import { mapView } from "./map.js";
import { showReader } from "./reader.js";
import { resultsView } from "./results.js";
import { CLOSED, changed, followLinks, go, readState } from "./state.js";
import { welcomeView } from "./welcome.js";

const VIEWS = [
  { name: undefined, label: "Results", draw: resultsView },
  { name: "compare", label: "Tagged and untagged", draw: comparisonView },
  { name: "map", label: "Map", draw: mapView },
];

const byId = (id) => document.getElementById(id);
const main = byId("view");
const nextSignal = latestOnly();
let drawn; // The state that is on the screen, or on its way there.

async function draw(state, { onlyLonger }) {
  const signal = nextSignal();
  const asked = state.q ?? state.like;
  const view = VIEWS.find(({ name }) => name === state.view) ?? VIEWS[0];
  const listed = main.querySelectorAll(".hit").length;
  const hadFocus = main.contains(document.activeElement);
  setQuery(state.q ?? "");
  document.title = asked ? `${asked} · lsa-search` : "lsa-search";
  main.setAttribute("aria-busy", true);
  byId("status").textContent = "Searching…";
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
  main.removeAttribute("aria-busy");
  byId("status").textContent = shown.summary;
  if (onlyLonger) return main.querySelectorAll(".hit h3 a")[listed]?.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (hadFocus) main.focus({ preventScroll: true });
}

function drawHeader(state, shown, about) {
  const tags = { fine: "", coarse: " · coarse tags", none: " · no tags" }[about.tags];
  byId("about").replaceChildren(
    make("b", about.index),
    ` · ${counted(about.documents, "document")}${tags}`,
  );
  byId("fault").hidden = !about.fault;
  byId("fault").textContent = `This is the last version that could be opened. ${about.fault}`;
  byId("toolbar").hidden = !(state.q ?? state.like);
  byId("rank").value = state.rank === "hybrid" ? "" : (state.rank ?? "");
  byId("rank").hidden = shown.name === "compare";
  for (const [n, view] of VIEWS.entries()) {
    const tab = byId("views").children[n];
    tab.href = changed({ view: view.name, top: undefined, ...CLOSED });
    tab.ariaCurrent = view === shown ? "page" : null;
    tab.hidden = view.name === "compare" && (about.tags === "none" || !state.q);
  }
}

function render({ again } = {}) {
  const [before, state] = [drawn, readState()];
  const differs = (key) => !before || before[key] !== state[key];
  const other = again || ["q", "like", "view", "rank"].some(differs);
  drawn = state;
  if (other || differs("top")) draw(state, { onlyLonger: !other });
  showReader(state);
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
byId("rank").addEventListener("change", ({ target }) => go(changed({ rank: target.value })));
addEventListener("keydown", onKey);
addEventListener("state", ({ detail }) => render(detail));
followLinks();
startBox();
render();
if (!location.search) focusBox();
