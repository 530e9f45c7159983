// One result: its best passage, and folded under it the others, its thread and its copies.

import { ask } from "./api.js";
import { cosine, counted, grouped, make, marked, titleOf } from "./elements.js";
import { dotted, fileActions, placeOf, sourceOf } from "./files.js";
import { savedState, saveState, searchOf, toDocument, toLike } from "./state.js";

const PASSAGES_AT_ONCE = 10;
const MOST_PASSAGES = 1000;
const THREAD_SHOWN = 2;
const COPIES_SHOWN = 20;
const RELATED = "Has no word of the query, and was found by its meaning";

// Nearly every word matches a whole document, so in "More like this" marks would say nothing.
function snippetOf({ snippet, highlights }, { like }) {
  const text = snippet.replace(/ …$/, "\u00a0…"); // The dots never get a line to themselves.
  return make("p.snippet", { dir: "auto" }, marked(text, like ? [] : highlights));
}

function whereIn(hit, passage) {
  const section = passage.section !== hit.title && passage.section;
  return dotted(placeOf(passage, hit), section && `§ ${section}`);
}

const minorItem = (href, label, passage, state) =>
  make("li", make("a", { href }, label), snippetOf(passage, state));

// The history entry keeps how much of each list is shown, by a key; 0 is folded.
const shownOf = (key) => savedState().unfolded?.[key] ?? 0;
const keepShown = (key, count) =>
  saveState({ unfolded: { ...savedState().unfolded, [key]: count } });

function folded(kind, hit, summary, ...content) {
  const key = `${kind} ${hit.id}`;
  const details = make(`details.${kind}`, make("summary", summary), content);
  details.open = shownOf(key) > 0;
  details.ontoggle = () =>
    details.isConnected && keepShown(key, details.open ? shownOf(key) || 1 : 0);
  return details;
}

async function otherPassages(hit, state) {
  const key = `passages ${hit.id}`;
  const list = make("ul.minor");
  const more = make("button.link", { onclick: () => load(list.children.length + 1) });
  const details = folded("passages", hit, counted(hit.more, "more passage"), list, more);
  const item = (passage) => {
    const href = toDocument({ id: hit.id, passage: passage.number });
    return minorItem(
      href,
      whereIn(hit, passage) || `passage ${passage.number + 1}`,
      passage,
      state,
    );
  };

  // Lists at least `least` of them, in whole batches.
  async function load(least) {
    const count = Math.ceil(least / PASSAGES_AT_ONCE) * PASSAGES_AT_ONCE;
    const passages = Math.min(count + 1, MOST_PASSAGES);
    const within = { ...searchOf(state), document: hit.id, passages, offset: undefined };
    try {
      const all = (await ask("search", within)).results[0]?.passages ?? [];
      const others = all.filter(({ number }) => number !== hit.passage).slice(0, count);
      list.replaceChildren(...others.map(item));
      more.textContent = `Show more of the ${grouped(hit.more)}`;
      more.hidden = others.length >= hit.more || others.length < count;
      if (details.isConnected && details.open) keepShown(key, count);
    } catch (error) {
      more.textContent = `${error.message} Try again`;
    }
  }

  if (details.open) await load(shownOf(key));
  details.addEventListener("toggle", () => details.open && !list.children.length && load(1));
  return details;
}

function threadOf(hit, state) {
  const item = (mail) =>
    minorItem(toDocument(mail), dotted(mail.author, mail.date) || titleOf(mail), mail, state);
  const rest = hit.thread.slice(THREAD_SHOWN);
  const summary = `${grouped(rest.length)} more in this thread`;
  return make(
    "div.thread",
    make(
      "ul.minor",
      { "aria-label": "Also in this thread" },
      hit.thread.slice(0, THREAD_SHOWN).map(item),
    ),
    rest.length > 0 && folded("mails", hit, summary, make("ul.minor", rest.map(item))),
  );
}

function copiesOf(hit) {
  const { copies } = hit;
  const item = (copy) => make("li", make("a", { href: toDocument(copy) }, sourceOf(copy)));
  const more = copies.length - COPIES_SHOWN;
  return folded(
    "copies",
    hit,
    copies.length === 1 ? "1 copy" : `${grouped(copies.length)} copies`,
    make(
      "ul.minor",
      copies.slice(0, COPIES_SHOWN).map(item),
      more > 0 && make("li", `${grouped(more)} more`),
    ),
  );
}

export async function hitItem(hit, state) {
  const similar = { href: toLike(hit.id), "aria-label": `More like this: ${titleOf(hit)}` };
  const byline = dotted(hit.author, hit.date, whereIn(hit, hit));
  return make(
    "li.hit",
    make(
      "h3",
      make("a", { href: toDocument(hit), dir: "auto" }, titleOf(hit)),
      hit.related && make("span.badge", { title: RELATED }, "related"),
    ),
    hit.cosine > 0 && make("span.cosine", { title: "Cosine with the query" }, cosine(hit.cosine)),
    byline && make("p.byline", byline),
    snippetOf(hit, state),
    make("div.facts", sourceOf(hit)),
    make(
      "div.facts.actions",
      fileActions(hit, hit),
      make("a", similar, "More like this"),
      hit.more > 0 && !state.like && (await otherPassages(hit, state)),
      hit.copies.length > 0 && copiesOf(hit),
    ),
    hit.thread.length > 0 && threadOf(hit, state),
  );
}
