// How a query was read: its unknown words, with other spellings or uses to click.

import { make, termLabel } from "./elements.js";
import { toQuery } from "./state.js";

const folded = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The server names an unknown word without its case and accents.
function corrected(query, unknown, other) {
  const swap = (word) => (folded(word) === unknown ? other : word);
  const text = query.replace(/[\p{L}\p{M}\p{N}_$]+/gu, swap);
  return text === query ? other : text;
}

export function notesOf({ query, suggestions, notes }, about) {
  const unknown = Object.entries(suggestions).map(([word, others]) => {
    const link = (other, n) => [
      n > 0 && ", ",
      make("a", { href: toQuery(corrected(query, word, other)) }, termLabel(other, about)),
    ];
    const advice = others.length > 0 && [" Try ", others.map(link), "."];
    return make("p.notice", make("b", termLabel(word, about)), " is in no document.", advice);
  });
  // The first notes say the same as the suggestions, without links.
  return [...unknown, ...notes.slice(unknown.length).map((note) => make("p.notice", note))];
}
