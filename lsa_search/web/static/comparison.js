// One query in the tagged and the untagged space, with each list's range and average drawn.

import { ask } from "./api.js";
import { cosine, make, termLabel, titleOf } from "./elements.js";
import { notesOf } from "./notes.js";
import { toDocument, toQuery } from "./state.js";

const SPACES = ["tagged", "untagged"];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const at = (value) => ({ style: { "--at": value } });

function strip(space, list) {
  const { minimum, maximum, range, average, results } = list;
  const label = `${space}: from ${cosine(minimum)} to ${cosine(maximum)}`;
  const marks = results.length > 0 && [
    make("i.range", { style: { "--at": minimum, "--share": range } }),
    results.map((result) => make("i.dot", at(result.cosine))),
    make("i.average", at(average)),
  ];
  return make(
    `tr.${space}`,
    make("th", { scope: "row" }, space),
    make("td", make("div.strip", { role: "img", "aria-label": label }, marks)),
    [range, average].map((figure) => make("td.figure", results.length ? cosine(figure) : "–")),
  );
}

function spread(lists) {
  const axis = make("div.axis", TICKS.map((tick) => make("span", at(tick), String(tick))));
  const head = make("tr", make("td"), make("td", axis), make("th", "range"), make("th", "average"));
  return make("table.spread", make("thead", head), make("tbody", SPACES.map((s) => strip(s, lists[s]))));
}

function column(space, lists, about) {
  // A term is shared if the other list has its word, with or without a tag.
  const keyOf = (item) => item.id ?? termLabel(item.term, about)[0];
  const others = new Set(lists[SPACES.find((other) => other !== space)].results.map(keyOf));
  const row = (item) =>
    make(
      others.has(keyOf(item)) ? "li" : "li.only",
      item.term
        ? make("a", { href: toQuery(item.term) }, termLabel(item.term, about))
        : make("a", { href: toDocument(item), title: titleOf(item) }, titleOf(item)),
      make("span.count", cosine(item.cosine)),
    );
  const { query, results } = lists[space];
  const words = query.split(" ").map((word) => [" ", termLabel(word, about)]);
  return make(
    `div.${space}`,
    make("h3", make("span.space", space), words),
    results.length ? make("ol", results.map(row)) : make("p.caption", "Nothing found."),
  );
}

export async function comparisonView({ q, top }, about, signal) {
  const sides = await ask("compare", { q, top }, signal);
  const part = (kind, heading) => {
    const lists = Object.fromEntries(SPACES.map((space) => [space, sides[space][kind]]));
    const columns = make("div.columns", SPACES.map((space) => column(space, lists, about)));
    return make(`section.${kind}`, make("h2", heading), spread(lists), columns);
  };
  const element = make(
    "div.comparison",
    notesOf(sides.tagged.documents, about),
    make(
      "p.caption",
      "Both spaces rank by latent cosine, and a word without a tag takes its commonest one. ",
      "Coloured entries are in one list only. A narrower range does not mean a more accurate list.",
    ),
    part("documents", "Documents"),
    part("terms", "Terms"),
  );
  return { element, summary: "Tagged beside untagged" };
}
