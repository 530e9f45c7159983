// Keeps the scroll position and the keyboard focus through Back, Forward and a reload.

import { savedState, saveState } from "./state.js";

const PAUSE_MS = 150; // Browsers refuse to rewrite the history many times a second.

const main = document.getElementById("view");
const stops = () => [...main.querySelectorAll("a, button, summary")];
let timer;

function savePlace() {
  clearTimeout(timer);
  if (main.ariaBusy || document.querySelector("dialog[open]")) return;
  saveState({ scroll: scrollY, focus: stops().indexOf(document.activeElement) });
}

// Gives whether this history entry had a focus to return to.
export function restorePlace() {
  const { scroll = 0, focus = -1 } = savedState();
  stops()[focus]?.focus({ preventScroll: true });
  scrollTo(0, scroll);
  return focus >= 0;
}

export function keepPlace() {
  history.scrollRestoration = "manual"; // The browser would try before the list is there.
  for (const name of ["leaving", "beforeunload"]) addEventListener(name, savePlace);
  for (const name of ["scroll", "focusin"]) {
    addEventListener(name, () => {
      clearTimeout(timer);
      timer = setTimeout(savePlace, PAUSE_MS);
    });
  }
}
