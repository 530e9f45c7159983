// A document's text, opened at a passage. Only the passages near it are fetched at first.

import { ask, latestOnly } from "./api.js";
import { failure, make, marked, sourceOf, titleOf } from "./elements.js";
import { CLOSED, changed, go, toLike } from "./state.js";

const BEFORE = 2;
const BATCH = 8;
const BREAK = /(\f|\n[^\S\n\f]*\n)/;
// The end of a line that was wrapped at a margin: a full line, with more words after it.
const WRAP = /\n(?<=(?:^|[\n\f])[^\n\f]{45,120}\n)(?=[\p{L}"“(])/gu;

const dialog = document.getElementById("reader");
const nextSignal = latestOnly();
const close = () => go(changed(CLOSED));

// Paragraphs, with a rule wherever a page begins.
function passageElement({ number, page, text, highlights }) {
  const blocks = [[]];
  for (const piece of marked(text.replace(WRAP, " "), highlights)) {
    const parts = typeof piece === "string" ? piece.split(BREAK) : [piece];
    for (const [n, part] of parts.entries()) {
      if (n % 2 === 0) blocks.at(-1).push(part);
      else if (part === "\f" && page) blocks.push(make("div.page", `Page ${++page}`), []);
      else blocks.push([]);
    }
  }
  const paragraph = (pieces) => {
    const trimmed = [pieces[0].replace(/^\n+/, ""), ...pieces.slice(1)];
    return pieces.some((piece) => piece.trim?.() !== "") && make("p", { dir: "auto" }, trimmed);
  };
  const children = blocks.map((block) => (Array.isArray(block) ? paragraph(block) : block));
  return make("section", { "data-passage": number }, children);
}

// A button that gives way to the passages from `start` up to `stop`, a batch at a time.
function moreButton(fetchPassages, start, stop, earlier) {
  if (start >= stop) return null;
  const count = Math.min(BATCH, stop - start);
  const first = earlier ? stop - count : start;
  const button = make("button.quiet", earlier ? "Show earlier text" : "Show more text");
  button.onclick = async () => {
    button.disabled = true;
    try {
      const sections = (await fetchPassages(first, count)).passages.map(passageElement);
      const article = button.parentElement;
      const fromEnd = article.scrollHeight - article.scrollTop;
      const parts = earlier
        ? [moreButton(fetchPassages, start, first, true), ...sections]
        : [...sections, moreButton(fetchPassages, first + count, stop, false)];
      button.replaceWith(...parts.filter(Boolean));
      if (earlier) article.scrollTop = article.scrollHeight - fromEnd;
      article.focus({ preventScroll: true });
    } catch (error) {
      button.textContent = `${error.message} Try again`;
      button.disabled = false;
    }
  };
  if (!earlier) {
    new IntersectionObserver(([seen]) => seen.isIntersecting && button.click()).observe(button);
  }
  return button;
}

function fill(title, facts, ...body) {
  const closer = make("button.close", { "aria-label": "Close", onclick: close }, "×");
  const heading = make("h2", { id: "reader-title", dir: "auto" }, title);
  const article = make("article", { tabindex: 0 }, body);
  dialog.replaceChildren(make("header", heading, closer, make("div.facts", facts)), article);
  if (!dialog.open) dialog.showModal();
  article.focus({ preventScroll: true });
  return article;
}

export async function showReader(state) {
  const signal = nextSignal();
  if (!state.doc) return dialog.close();
  const { doc: id, q } = state;
  const wanted = Number(state.passage) || 0;
  const fetchPassages = (start, count) => ask("document", { id, q, start, count }, signal);
  fill("Opening…", []);
  try {
    const start = Math.max(wanted - BEFORE, 0);
    const found = await fetchPassages(start, BATCH);
    const page = found.passages[wanted - start]?.page;
    const article = fill(
      titleOf(found),
      [
        make("span.source", sourceOf(found), page && `, from page ${page}`),
        make("a", { href: toLike(id) }, "More like this"),
      ],
      moreButton(fetchPassages, 0, start, true),
      found.passages.map(passageElement),
      moreButton(fetchPassages, start + BATCH, found.length, false),
    );
    const section = article.querySelector(`[data-passage="${wanted}"]`);
    if (found.length > 1) section?.classList.add("best");
    if (wanted) section?.scrollIntoView();
    const mark = section?.querySelector("mark");
    if (mark?.getBoundingClientRect().bottom > innerHeight - 80)
      mark.scrollIntoView({ block: "center" });
  } catch (error) {
    if (!signal.aborted)
      fill(
        id,
        [],
        failure(error, () => showReader(state)),
      );
  }
}

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});
dialog.addEventListener("mousedown", (event) => event.target === dialog && close());
