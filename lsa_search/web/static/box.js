// The search box, which offers the uses and completions of the word at the caret.

import { ask, latestOnly } from "./api.js";
import { grouped, make } from "./elements.js";
import { go, toQuery } from "./state.js";

const PAUSE_MS = 60;
const FIELD_OR_PHRASE = /[^\s(]:\S*$|^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$/;
const WITHIN_A_WORD = /[\p{L}\p{M}\p{N}]['’#^]$/u; // what comes before the s of china's

const form = document.getElementById("search");
const input = document.getElementById("query");
const list = document.getElementById("offers");
const nextSignal = latestOnly();
let timer;

function wordAtCaret() {
  const before = input.value.slice(0, input.selectionStart);
  const [head] = before.match(/[\p{L}\p{M}\p{N}_]*$/u);
  if (WITHIN_A_WORD.test(before.slice(0, before.length - head.length))) return null;
  const [tail] = input.value.slice(before.length).match(/^[\p{L}\p{M}\p{N}_]*/u);
  if (!head || FIELD_OR_PHRASE.test(before) || /^(AND|OR|NOT)$/.test(head)) return null;
  return {
    word: head + tail,
    start: before.length - head.length,
    end: before.length + tail.length,
  };
}

async function offer() {
  const place = wordAtCaret();
  if (!place) return close();
  const signal = nextSignal();
  // If the server is gone, the search itself will say so.
  const found = await ask("uses", { word: place.word }, signal).catch(() => null);
  if (signal.aborted) return;
  if (!found) return close();
  const { value } = input;
  const option = ({ term, description, occurrences }, n) =>
    make(
      description ? "li.use" : "li",
      {
        id: `offer-${n}`,
        role: "option",
        onclick: () => submit(value.slice(0, place.start) + term + value.slice(place.end)),
      },
      make("span.word", description ? found.word : term),
      description && [" ", make("span.class", description)],
      " ",
      make("span.count", grouped(occurrences)),
    );
  show([...found.uses, ...found.completions].map(option));
}

function show(options) {
  list.replaceChildren(...options);
  list.hidden = !options.length;
  input.setAttribute("aria-expanded", !list.hidden);
  input.removeAttribute("aria-activedescendant");
}

function cancel() {
  clearTimeout(timer);
  nextSignal();
}

function close() {
  cancel();
  show([]);
}

const selected = () => list.querySelector('[aria-selected="true"]');

function select(option) {
  selected()?.removeAttribute("aria-selected");
  option?.setAttribute("aria-selected", true);
  option?.scrollIntoView({ block: "nearest" });
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
}

function submit(text) {
  close();
  if (matchMedia("(pointer: coarse)").matches) input.blur(); // Puts the phone's keyboard away.
  go(toQuery(text.trim()));
}

function onKey(event) {
  const now = selected();
  if (event.isComposing) return;
  if (event.key === "Escape") close();
  else if (event.key === "Enter" && now) now.click();
  else if (list.hidden) return;
  else if (event.key === "ArrowDown") select(now ? now.nextElementSibling : list.firstChild);
  else if (event.key === "ArrowUp") select(now ? now.previousElementSibling : list.lastChild);
  else return;
  event.preventDefault();
}

export function setQuery(text) {
  close();
  input.value = text;
}

export const typedQuery = () => input.value.trim();

export function focusBox() {
  input.focus();
  input.select();
}

export function startBox() {
  input.addEventListener("input", () => {
    cancel();
    select(null);
    timer = setTimeout(offer, PAUSE_MS);
  });
  input.addEventListener("keydown", onKey);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(input.value);
  });
}
