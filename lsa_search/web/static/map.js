// The results and their nearest terms on a plane.

import { ask } from "./api.js";
import { cosine, counted, make, termLabel, titleOf } from "./elements.js";
import { arrange, shortNames } from "./labels.js";
import { notesOf } from "./notes.js";
import { resultsView } from "./results.js";
import { searchOf, setTypedFilters, toDocument, toTerm } from "./state.js";

function place(plane, points) {
  const links = [...plane.children];
  const upright = plane.clientWidth < 600; // On a phone, the main axis runs down the page.
  for (const link of links) link.hidden = false;
  const labels = points.map(({ x, y }, n) => ({
    ...(upright ? { x: y, y: x } : { x, y }),
    width: links[n].offsetWidth,
    height: links[n].offsetHeight,
  }));
  const { height, boxes } = arrange(labels, plane.clientWidth, Math.max(innerHeight - 330, 360));
  plane.style.height = `${height}px`;
  for (const [n, box] of boxes.entries()) {
    links[n].hidden = !box;
    if (box) links[n].style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
  }
}

export async function mapView(state, about, signal) {
  const found = await ask("map", searchOf(state), signal);
  const { documents, terms, space } = found;
  if (!documents.length) return resultsView(state, about, signal); // It says what to try.
  setTypedFilters(found.filters);
  const names = shortNames(documents);
  const documentLink = (hit, n) =>
    make(
      "a.document",
      { href: toDocument(hit), title: `${titleOf(hit)} (cosine ${cosine(hit.cosine)})` },
      make("b", String(n + 1)),
      make("span", names[n]),
    );
  const termLink = ({ term }) =>
    make("a.term", { href: toTerm(term) }, termLabel(term, space, about));
  const plane = make("div.plane", documents.map(documentLink), terms.map(termLink));
  // An empty element is observed, not the plane, whose height changes when labels are placed.
  const widthProbe = make("div");
  const observer = new ResizeObserver(() =>
    widthProbe.isConnected ? place(plane, [...documents, ...terms]) : observer.disconnect(),
  );
  observer.observe(widthProbe);
  const summary = `${counted(documents.length, "document")} and ${counted(terms.length, "term")}`;
  const caption = make(
    "figcaption.caption",
    `${summary}. Documents are numbered by rank, and things that lie close together are near in `,
    "meaning. Distances are approximate, and the axes have no meaning.",
  );
  const figure = make("figure.map", caption, make("div.frame", widthProbe, plane));
  return { element: make("div", notesOf(found, state, about), figure), summary };
}
