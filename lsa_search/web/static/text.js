// A passage of a document as paragraphs and headings, with its pages and its matches.

import { inCodeUnits, make, marked } from "./elements.js";

const BREAK = /\f|\n[^\S\n\f]*\n/g;
// The end of a line that was wrapped at a margin: a full line, with more words after it.
const WRAP = /\n(?<=(?:^|[\n\f])[^\n\f]{45,120}\n)(?=[\p{L}"“(])/gu;

// The offsets at which a block may begin.
function cutsOf(text, headings) {
  const breaks = [...text.matchAll(BREAK)].flatMap((at) => [at.index, at.index + at[0].length]);
  return [...new Set([0, ...breaks, ...headings.flat(), text.length])].sort((a, b) => a - b);
}

// Each block knows its page and anchor, and each mark of a match knows that match's number.
export function passageElement(passage) {
  const text = passage.text.replace(WRAP, " ");
  const convert = inCodeUnits(text);
  const [highlights, matches, headings] = ["highlights", "matches", "headings"].map((name) =>
    passage[name].map((span) => span.map(convert)),
  );
  const covering = (spans, offset) =>
    spans.findIndex(([from, to]) => from <= offset && offset < to);
  const section = make("section", { "data-passage": passage.number });
  const cuts = cutsOf(text, headings);
  let { page } = passage;
  for (const [n, end] of cuts.slice(1).entries()) {
    const piece = text.slice(cuts[n], end);
    if (piece === "\f" && page) section.append(make("div.page", `Page ${++page}`));
    if (!piece.trim()) continue;
    const start = cuts[n] + piece.match(/^(\s*\n| (?! ))?/)[0].length;
    const spans = highlights.filter(([from]) => start <= from && from < end);
    const anchor = passage.anchors.findLast(([at]) => convert(at) <= start)?.[1];
    const block = make(
      covering(headings, start) < 0 ? "p" : "h3",
      { dir: "auto", "data-page": page ?? undefined, "data-anchor": anchor },
      marked(
        text.slice(start, end).trimEnd(),
        spans.map((span) => span.map((offset) => offset - start)),
        (offset) => offset,
      ),
    );
    for (const [place, mark] of [...block.children].entries()) {
      const match = covering(matches, spans[place][0]);
      if (match >= 0) mark.dataset.match = match;
    }
    section.append(block);
  }
  return section;
}
