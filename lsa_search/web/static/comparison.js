// One query in the tagged and the untagged space, with each list's range and average drawn.

import { ask } from "./api.js";
import { cosine, make, termLabel, titleOf } from "./elements.js";
import { COSINE, SPACES as EXPLANATIONS, notesOf } from "./notes.js";
import { searchOf, toDocument, toTerm } from "./state.js";

const SPACES = ["tagged", "untagged"];
const INTERVALS = 4;

// The shortest axis with round ticks that holds these cosines. Both ends are from 0 to 1.
function axisFor(cosines) {
  const [least, most] = [Math.min(...cosines, 1), Math.max(...cosines, 0)];
  const starting = (step) => ({
    low: Math.min(Math.floor(least / step) * step, 1 - step * INTERVALS),
    span: step * INTERVALS,
  });
  const axes = [0.01, 0.02, 0.05, 0.1, 0.2].map(starting);
  return axes.find(({ low, span }) => least <= most && low + span >= most) ?? { low: 0, span: 1 };
}

function strip(space, list, { low, span }) {
  const at = (value, width = 0) => ({
    style: { "--at": (value - low) / span, "--share": width / span },
  });
  const { minimum, maximum, range, average, results } = list;
  const label = `${space}: from ${cosine(minimum)} to ${cosine(maximum)}`;
  const marks = results.length > 0 && [
    make("i.range", at(minimum, range)),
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
  const axis = axisFor(SPACES.flatMap((space) => lists[space].results.map((item) => item.cosine)));
  const ticks = Array.from({ length: INTERVALS + 1 }, (_, n) => n / INTERVALS).map((share) =>
    make("span", { style: { "--at": share } }, (axis.low + share * axis.span).toFixed(2)),
  );
  const head = [
    make("td"),
    make("td", make("div.axis", ticks)),
    make("th", "range"),
    make("th", "average"),
  ];
  const strips = SPACES.map((space) => strip(space, lists[space], axis));
  return make("table.spread", make("thead", make("tr", head)), make("tbody", strips));
}

function column(space, lists, about) {
  const row = (item) =>
    make(
      item.shared ? "li" : "li.only",
      item.term
        ? make("a", { href: toTerm(item.term) }, termLabel(item.term, space, about))
        : make("a", { href: toDocument(item), title: titleOf(item) }, titleOf(item)),
      make("span.count", cosine(item.cosine)),
    );
  const { query, results } = lists[space];
  const words = query.split(" ").map((word) => [" ", termLabel(word, space, about)]);
  return make(
    `div.${space}`,
    make("h3", make("span.space", space), words),
    results.length ? make("ol", results.map(row)) : make("p.caption", "Nothing found."),
  );
}

function legend() {
  const mark = (kind, meaning) => make("li.tagged", make("span.strip", make(`i.${kind}`)), meaning);
  return make(
    "ul.legend",
    { "aria-label": "Legend" },
    mark("dot", "one cosine"),
    mark("range", "their range"),
    mark("average", "their average"),
    SPACES.map((space) => make(`li.only.${space}`, `only in the ${space} list`)),
    make("li", "in both lists"),
  );
}

export async function comparisonView(state, about, signal) {
  const { q, filters, top } = searchOf(state);
  const sides = await ask("compare", { q, filters, top }, signal);
  const part = (kind, heading) => {
    const lists = Object.fromEntries(SPACES.map((space) => [space, sides[space][kind]]));
    const columns = make(
      "div.columns",
      SPACES.map((space) => column(space, lists, about)),
    );
    return make(`section.${kind}`, make("h2", heading), spread(lists), columns);
  };
  const element = make(
    "div.comparison",
    notesOf(sides.tagged.documents, state, about),
    make(
      "p.caption",
      `${EXPLANATIONS.tagged} ${EXPLANATIONS.untagged} ${COSINE} Both lists go by meaning only, `,
      "and a word without a tag takes its commonest one. A narrower range is not a better list.",
    ),
    legend(),
    part("documents", "Documents"),
    part("terms", "Terms"),
  );
  return { element, summary: "Tagged beside untagged" };
}
