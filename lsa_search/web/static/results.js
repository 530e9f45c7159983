// The ranked documents, with the query's uses and its related terms beside them.

import { ask } from "./api.js";
import {
  cosine,
  counted,
  grouped,
  make,
  marked,
  message,
  sourceOf,
  termLabel,
  titleOf,
} from "./elements.js";
import { notesOf } from "./notes.js";
import { changed, toDocument, toLike, toQuery } from "./state.js";

const PAGE = 20;
const RELATED_TERMS = 12;
const COPIES_SHOWN = 20;
const ONE_WORD = /^[\p{L}\p{M}\p{N}_]+$/u;
const ADVICE = "Try commoner words, or leave out a tag, a filter or quotes.";
const UNLIKE = "No other document is like this one.";
const RELATED = "Has no word of the query, and was found by its meaning";

function copiesOf({ copies }) {
  const copy = (other) => make("li", make("a", { href: toDocument(other) }, sourceOf(other)));
  const more = copies.length - COPIES_SHOWN;
  return make(
    "details.copies",
    make("summary", copies.length === 1 ? "1 copy" : `${grouped(copies.length)} copies`),
    make(
      "ul",
      copies.slice(0, COPIES_SHOWN).map(copy),
      more > 0 && make("li", `${grouped(more)} more`),
    ),
  );
}

function hitItem(hit, plain) {
  const place = hit.page ? `, page ${hit.page}` : hit.line ? `, line ${hit.line}` : "";
  const snippet = hit.snippet.replace(/ …$/, "\u00a0…"); // The dots never get a line to themselves.
  const similar = { href: toLike(hit.id), "aria-label": `More like this: ${titleOf(hit)}` };
  return make(
    "li.hit",
    make(
      "h3",
      make("a", { href: toDocument(hit), dir: "auto" }, titleOf(hit)),
      hit.related && make("span.badge", { title: RELATED }, "related"),
    ),
    make("span.cosine", { title: "Cosine with the query" }, cosine(hit.cosine)),
    make("p.snippet", { dir: "auto" }, marked(snippet, plain ? [] : hit.highlights)),
    make(
      "div.facts",
      make("span.source", sourceOf(hit), place),
      make("a", similar, "More like this"),
      hit.copies.length > 0 && copiesOf(hit),
    ),
  );
}

function barRow(term, label, figure, share, current = false) {
  const attributes = { href: toQuery(term), style: { "--share": share } };
  if (current) attributes["aria-current"] = "true";
  return make("li", make("a", attributes, make("span", label), " ", make("span.count", figure)));
}

function usesPanel({ word, uses }, query) {
  const total = uses.reduce((sum, use) => sum + use.occurrences, 0);
  const row = ({ term, description, occurrences }) =>
    barRow(
      term,
      description,
      grouped(occurrences),
      occurrences / total,
      term === query.toLowerCase(),
    );
  const any = { term: word, description: "any use", occurrences: total };
  return make(
    "section.uses",
    make("h2.label", `Uses of “${word}”`),
    make("ul", [any, ...uses].map(row)),
  );
}

function termsPanel(terms, about) {
  const row = (near) => barRow(near.term, termLabel(near.term, about), cosine(near.cosine), 0);
  return make("section.terms", make("h2.label", "Related terms"), make("ul", terms.map(row)));
}

export async function resultsView(state, about, signal) {
  const { q, like, rank, top = PAGE } = state;
  const [found, near, used, model] = await Promise.all([
    ask("search", { q, like, rank, top }, signal),
    q && ask("terms", { q, top: RELATED_TERMS }, signal),
    q && ONE_WORD.test(q) && ask("uses", { word: q }, signal),
    like && ask("document", { id: like, count: 1 }, signal),
  ]);
  const hits = found.results;
  const terms = near?.results.filter(({ cosine }, n) => n > 0 || cosine < 1) ?? []; // Not itself.
  const cut = hits.length === Number(top);
  const summary = `${cut ? "The best " : ""}${counted(hits.length, "document")}`;
  const longer = {
    href: changed({ top: Math.min(hits.length + PAGE, about.top) }),
    "data-replace": "",
  };
  const subject = model
    ? [" like ", make("a", { href: toDocument(model) }, titleOf(model))]
    : [` in the ${found.space} space`];
  const examples = make("a", { href: "?" }, "See what this index holds.");
  const list = make(
    "section.hits",
    notesOf(found, about),
    hits.length
      ? make("h2.summary", make("span", summary, subject), make("span", "cosine"))
      : message("No documents found", make("p", like ? UNLIKE : ADVICE, " ", examples)),
    // Nearly every word matches a whole document, so marks would say nothing.
    make(
      "ol",
      hits.map((hit) => hitItem(hit, Boolean(like))),
    ),
    cut && hits.length < about.top && make("a.quiet", longer, "Show more"),
  );
  const aside = make(
    "aside",
    used?.uses?.length > 1 && usesPanel(used, q),
    terms.length > 0 && termsPanel(terms, about),
  );
  return { element: make("div.results", aside, list), summary };
}
