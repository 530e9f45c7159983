// Narrowing the results with a click, and undoing it.

import { grouped, make, sideRow } from "./elements.js";
import { toFilters } from "./state.js";

const SHOWN = 5; // choices of a facet, before the rest are folded away
const HEADINGS = {
  folder: "Folder",
  type: "Type",
  date: "Date",
  author: "Sender or author",
  label: "Label",
};

export function facetPanels(facets, state) {
  const row = ({ name, filter, results }) => {
    // A folder within the chosen one, or a month of the chosen year, takes its place.
    const wider = (old) => /^(path:"?\.\/|date:\d)/.test(old) && filter.startsWith(old);
    const others = state.filter.filter((old) => !wider(old));
    return sideRow({ href: toFilters([...others, filter]), title: filter }, name, grouped(results));
  };
  return Object.entries(facets).map(([facet, choices]) => {
    const shown = choices.length > SHOWN + 1 ? SHOWN : choices.length;
    const rest = choices.slice(shown);
    return make(
      `section.facet.${facet}-facet`,
      make("h2.label", HEADINGS[facet]),
      make("ul", choices.slice(0, shown).map(row)),
      rest.length > 0 &&
        make("details", make("summary", `${rest.length} more`), make("ul", rest.map(row))),
    );
  });
}

export function filterChips({ filter }) {
  return filter.map((own) => {
    const href = toFilters(filter.filter((other) => other !== own));
    const cross = make("span", { "aria-hidden": "true" }, "×");
    return make("li", make("a", { href, "aria-label": `Remove the filter ${own}` }, own, cross));
  });
}
