// Beside the results: the uses and meanings of the query's word, and the nearest terms.

import { cosine, grouped, make, sideRow, termLabel } from "./elements.js";
import { toTerm } from "./state.js";

const NAMING_TERMS = 3;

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

// `word` is the query's, which may have a tag and the number of a meaning: mercury_nnp#2.
export function meaningsPanel({ meanings }, word) {
  if (meanings.length < 2) return null;
  const [plain, chosen] = word.split("#");
  const row = ({ number, query, share, terms }) => {
    const name = terms.slice(0, NAMING_TERMS).join(", ") || query;
    return barRow(query, name, `${Math.round(100 * share)}%`, share, number === Number(chosen));
  };
  return make(
    "section.meanings",
    make("h2.label", { title: "Each is named by the words around it" }, "Meanings"),
    make("ul", barRow(plain, "any meaning", "100%", 1, !chosen), meanings.map(row)),
  );
}

export function termsPanel({ results, space }, about) {
  const terms = results.filter((near, n) => n > 0 || near.cosine < 1); // Not the query itself.
  const row = (near) =>
    sideRow({ href: toTerm(near.term) }, termLabel(near.term, space, about), cosine(near.cosine));
  return terms.length ? [make("h2.label", "Related terms"), make("ul", terms.map(row))] : [];
}
