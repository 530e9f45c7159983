// The dialog that shows a document, opens it at a match, and steps through the other matches.

import { ask, latestOnly } from "./api.js";
import { Article } from "./article.js";
import { failure, grouped, make, titleOf } from "./elements.js";
import { dotted, fileActions, originalAddress, placeOf, sourceOf } from "./files.js";
import { CLOSED, changed, go, toLike } from "./state.js";

const MOVED = "The document has changed, and the passage of this link is no longer in it.";

const byId = (id) => document.getElementById(id);
const dialog = byId("reader");
const nextSignal = latestOnly();
const close = () => go(changed(CLOSED));
let openId; // the document that the dialog shows
let step = () => {}; // goes to the next match, or with -1 to the previous one

function showHeader(title, ...facts) {
  byId("reader-title").textContent = title;
  byId("reader-facts").replaceChildren(...facts);
}

function showFacts(found) {
  const similar = make("a", { href: toLike(found.id) }, "More like this");
  showHeader(
    titleOf(found),
    make("div.facts", make("span", dotted(found.author, found.date)), sourceOf(found)),
    make("div.facts.actions", fileActions(found, {}), similar),
  );
}

// The header's page, and the link to the original, follow the match or else the text in view.
function showPlace(found, article) {
  const current = article.element.querySelector("mark.current");
  const block =
    current && article.isInView(current) ? current.parentElement : article.firstInView();
  const place = block?.dataset ?? {};
  byId("reader-place").textContent = placeOf(place);
  dialog.querySelector(".original")?.setAttribute("href", originalAddress(found, place));
}

function showCount(at, total, query) {
  const of = at < 0 ? `${grouped(total)} in all` : `${grouped(at + 1)} of ${grouped(total)}`;
  byId("reader-count").textContent = total ? of : query ? "No matches" : "";
  for (const id of ["previous-match", "next-match"]) byId(id).disabled = !total;
}

async function read(state, signal) {
  const { doc: id } = state;
  const q = state.find ?? state.q;
  const passage = /^\d{1,9}$/.test(state.passage) ? Number(state.passage) : undefined;
  const { counts, opening } = await ask("matches", { id, q, passage }, signal);
  const matches = counts.flatMap(([number, count]) =>
    Array.from({ length: count }, (_, match) => ({ passage: number, match })),
  );
  const article = new Article((start, count) => ask("document", { id, q, start, count }, signal));
  const found = await article.openAt(opening.passage);
  const notice = passage >= found.length && make("p.notice", MOVED);
  showFacts(found);
  byId("reader-body").replaceChildren(...[notice, article.element].filter(Boolean));
  let at = matches.findIndex((m) => m.passage === opening.passage && m.match === opening.match);

  function show({ passage, match }) {
    const section = article.section(passage);
    for (const old of dialog.querySelectorAll(".current")) old.classList.remove("current");
    const marks = section?.querySelectorAll(`[data-match="${match}"]`) ?? [];
    for (const mark of marks) mark.classList.add("current");
    if (marks.length) marks[0].scrollIntoView({ block: "center" });
    else if (passage > 0) section?.scrollIntoView();
    showCount(at, matches.length, q);
    showPlace(found, article);
  }

  step = async (by) => {
    if (!matches.length) return;
    const after = matches.findLastIndex((match) => match.passage < opening.passage) + 1;
    const from = at < 0 ? after - Number(by > 0) : at;
    at = (from + by + matches.length) % matches.length;
    const { passage } = matches[at];
    if (!article.section(passage)) await article.openAt(passage);
    if (passage === matches[at].passage) show(matches[at]); // Otherwise a later step will.
  };
  article.element.onscroll = () => showPlace(found, article);
  show(opening);
  if (document.activeElement !== byId("find")) article.element.focus({ preventScroll: true });
}

function fail(error, state) {
  if (error.name === "AbortError") return;
  showHeader(state.doc);
  byId("reader-body").replaceChildren(
    make(
      "article",
      failure(error, () => showReader(state)),
    ),
  );
}

export function showReader(state) {
  const signal = nextSignal();
  const isOther = state.doc !== openId;
  openId = state.doc;
  if (!state.doc) return dialog.close();
  const query = state.find ?? state.q ?? "";
  if (isOther) {
    showHeader("Opening…");
    for (const id of ["reader-body", "reader-place"]) byId(id).replaceChildren();
  }
  showCount(-1, 0, "");
  step = () => {};
  if (!dialog.open) dialog.showModal();
  byId("find").value = query;

  const move = (by) => Promise.resolve(step(by)).catch((error) => fail(error, state));
  byId("next-match").onclick = () => move(1);
  byId("previous-match").onclick = () => move(-1);
  byId("find").onkeydown = ({ key, shiftKey, isComposing, target }) => {
    if (key !== "Enter" || isComposing) return;
    if (target.value.trim() === query.trim()) return void move(shiftKey ? -1 : 1);
    // An empty `find` would fall back to the list's query, so a cleared box is sent as a space.
    go(changed({ find: target.value.trim() || " ", passage: undefined }), { replace: true });
  };
  read(state, signal).catch((error) => fail(error, state));
}

byId("close-reader").onclick = close;
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});
// The second click of a double one on a result lands here, and must not close what it opened.
dialog.addEventListener("mousedown", (event) => {
  if (event.target !== dialog) return;
  if (event.detail > 1) event.preventDefault();
  else close();
});
dialog.addEventListener("keydown", (event) => {
  if (event.target === byId("find") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") byId("find").select();
  else if (event.key === "n") byId("next-match").click();
  else if (event.key === "N" || event.key === "p") byId("previous-match").click();
  else return;
  event.preventDefault();
});
