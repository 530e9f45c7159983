// Beside the results: the uses of the query's word, and the terms that lie near the query.

import { cosine, grouped, make, sideRow, termLabel } from "./elements.js";
import { toTerm } from "./state.js";

function barRow(term, label, figure, share, isCurrent) {
  const current = isCurrent ? "true" : undefined;
  const attributes = { href: toTerm(term), style: { "--share": share }, "aria-current": current };
  return sideRow(attributes, label, figure);
}

export function usesPanel({ word, uses, current }) {
  if (uses.length < 2) return null;
  const total = uses.reduce((sum, use) => sum + use.occurrences, 0);
  const row = ({ term, description, occurrences }) =>
    barRow(
      term,
      description,
      grouped(occurrences),
      occurrences / total,
      term === (current ?? word),
    );
  const any = { term: word, description: "any use", occurrences: total };
  return make(
    "section.uses",
    make("h2.label", `Uses of “${word}”`),
    make("ul", [any, ...uses].map(row)),
  );
}

export function termsPanel({ results, space }, about) {
  const terms = results.filter((near, n) => n > 0 || near.cosine < 1); // Not the query itself.
  const row = (near) =>
    sideRow({ href: toTerm(near.term) }, termLabel(near.term, space, about), cosine(near.cosine));
  if (!terms.length) return null;
  return make("section.terms", make("h2.label", "Related terms"), make("ul", terms.map(row)));
}
