// How a query was read: what its figures mean, and its unknown words with others to click.

import { make, termLabel } from "./elements.js";
import { toQuery } from "./state.js";

export const COSINE = "Cosine: nearness to the query, from 0 to 1.";
export const SPACES = {
  tagged: "Tagged space: each use of a word is its own term.",
  untagged: "Untagged space: all uses of a word are one term.",
};

const folded = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The server names an unknown word without its case and accents.
function corrected(query, unknown, other) {
  const swap = (word) => (folded(word) === unknown ? other : word);
  const text = query.replace(/[\p{L}\p{M}\p{N}_$]+/gu, swap);
  return text === query ? other : text;
}

export function notesOf({ space, suggestions, notes }, { q = "" }, about) {
  const unknown = Object.entries(suggestions).map(([word, others]) => {
    const link = (other, n) => [
      n > 0 && ", ",
      make("a", { href: toQuery(corrected(q, word, other)) }, termLabel(other, space, about)),
    ];
    const advice = others.length > 0 && [" Try ", others.map(link), "."];
    return make(
      "p.notice",
      make("b", termLabel(word, space, about)),
      " is in no document.",
      advice,
    );
  });
  // The server's notes say the same as the suggestions, without links.
  const isRepeat = (note) =>
    Object.keys(suggestions).some((word) => note.startsWith(`"${word}" is in no document.`));
  const others = notes.filter((note) => !isRepeat(note));
  return [...unknown, ...others.map((note) => make("p.notice", note))];
}
