// The ranked documents, and beside them the ways to narrow or change the query.

import { ask } from "./api.js";
import { counted, grouped, make, message, titleOf } from "./elements.js";
import { facetPanels } from "./facets.js";
import { hitItem } from "./hit.js";
import { COSINE, SPACES, notesOf } from "./notes.js";
import { meaningsPanel, termsPanel, usesPanel } from "./panels.js";
import {
  FROM_THE_TOP,
  changed,
  savedState,
  searchOf,
  setTypedFilters,
  toDocument,
} from "./state.js";

const PAGE = 20;
const RELATED_TERMS = 10;
const ONE_WORD = /^[\p{L}\p{M}\p{N}_$]+(#\d)?$/u;
const ADVICE = "Try commoner words, or leave out a tag, a filter or quotes.";
const UNLIKE = "No other document is like this one.";

// The query, if it is a single word beside any filters.
function onlyWord(query, filters) {
  const rest = filters.reduce((text, filter) => text.replace(filter, ""), query).trim();
  return ONE_WORD.test(rest) && rest;
}

function summaryOf({ results, total, matching }, offset) {
  const parts = ` (${grouped(matching)} matching, ${grouped(total - matching)} related)`;
  const all = counted(total, "document") + (matching < total ? parts : "");
  if (results.length === total) return all;
  return `${grouped(offset + 1)}–${grouped(offset + results.length)} of ${all}`;
}

// A list grows up to the most that the server gives at once. After that, another one begins.
function paging({ results, total }, offset, most) {
  const end = offset + results.length;
  const link = (changes, label, more = {}) =>
    make("a.quiet", { href: changed({ ...FROM_THE_TOP, ...changes }), ...more }, label);
  const earlier = { offset: Math.max(Math.min(offset, total) - most, 0) || undefined, top: most };
  const longer = { offset: offset || undefined, top: Math.min(results.length + PAGE, most) };
  const later =
    results.length < most
      ? link(longer, "Show more", { "data-replace": "" })
      : link({ offset: end }, `Go on from ${grouped(end + 1)}`);
  return make(
    "nav.paging",
    { "aria-label": "More results" },
    offset > 0 && link(earlier, "Earlier results"),
    results.length > 0 && end < total && later,
  );
}

async function wordPanels(word, signal) {
  const asked = { word: word.split("#")[0] };
  const [uses, meanings] = await Promise.all(
    ["uses", "meanings"].map((path) => ask(path, asked, signal)),
  );
  return [usesPanel(uses), meaningsPanel(meanings, word)];
}

// These take longer than the results, which wait only if the focus may have to return to one.
async function relatedTerms(state, about, signal) {
  const section = make("section.terms");
  const { q, filters } = searchOf(state);
  const filled = ask("terms", { q, filters, top: RELATED_TERMS }, signal).then(
    (near) => section.append(...termsPanel(near, about)),
    () => section.remove(),
  );
  if (savedState().focus >= 0) await filled;
  return section;
}

export async function resultsView(state, about, signal) {
  const { q, like } = state;
  const offset = Number(state.offset) || 0;
  const [found, likeDocument] = await Promise.all([
    ask("search", { ...searchOf(state), facets: 1 }, signal),
    like && ask("document", { id: like, count: 1 }, signal),
  ]);
  const word = q && onlyWord(q, found.filters);
  setTypedFilters(found.filters);
  const hits = found.results;
  const summary = summaryOf(found, offset);
  const subject = likeDocument && [
    " like ",
    make("a", { href: toDocument(likeDocument) }, titleOf(likeDocument)),
  ];
  const isRanked = hits.some((hit) => hit.cosine > 0);
  const examples = make("a", { href: "?" }, "See what this index holds.");
  const advice = found.total ? "The list ends before this." : like ? UNLIKE : ADVICE;
  const list = make(
    "section.hits",
    notesOf(found, state, about),
    hits.length
      ? make("h2.summary", make("span", summary, subject), isRanked && make("span", "cosine"))
      : message("No documents found", make("p", advice, " ", examples)),
    isRanked && make("p.caption", COSINE, " ", about.tags !== "none" && SPACES[found.space]),
    make("ol", await Promise.all(hits.map((hit) => hitItem(hit, state)))),
    paging(found, offset, about.top),
  );
  const aside = make(
    "aside",
    word && (await wordPanels(word, signal)),
    facetPanels(found.facets, state),
    q && isRanked && (await relatedTerms(state, about, signal)),
  );
  return { element: make("div.results", list, aside), summary: hits.length ? summary : "" };
}
