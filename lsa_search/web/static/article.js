// The scrolling text of the reader. Only the passages near the place that is read are fetched.

import { make } from "./elements.js";
import { passageElement } from "./text.js";

const BEFORE = 2;
const BATCH = 8;

export class Article {
  element = make("article", { tabindex: 0 });

  // `fetchText(start, count)` gives the API's answer for those passages.
  constructor(fetchText) {
    this.fetchText = fetchText;
  }

  section(number) {
    return this.element.querySelector(`[data-passage="${number}"]`);
  }

  // Puts the passages around this one in place of all others. Gives the API's answer.
  async openAt(number) {
    const start = Math.max(number - BEFORE, 0);
    const found = await this.fetchText(start, BATCH);
    const parts = [
      this.#moreButton(0, start, true),
      ...found.passages.map(passageElement),
      this.#moreButton(start + BATCH, found.length, false),
    ];
    this.element.replaceChildren(...parts.filter(Boolean));
    return found;
  }

  isInView(element) {
    const [frame, box] = [this.element, element].map((each) => each.getBoundingClientRect());
    return box.bottom > frame.top && box.top < frame.bottom;
  }

  firstInView() {
    return [...this.element.querySelectorAll("section > :is(p, h3)")].find(this.isInView, this);
  }

  // A button that loads the passages from `start` up to `stop` in its place, a batch at a time.
  #moreButton(start, stop, earlier) {
    if (start >= stop) return null;
    const count = Math.min(BATCH, stop - start);
    const first = earlier ? stop - count : start;
    const button = make("button.quiet", earlier ? "Show earlier text" : "Show more text");
    button.onclick = async () => {
      const { element } = this;
      const hadFocus = document.activeElement === button;
      button.disabled = true;
      try {
        const sections = (await this.fetchText(first, count)).passages.map(passageElement);
        if (!button.isConnected) return;
        const fromEnd = element.scrollHeight - element.scrollTop;
        const parts = earlier
          ? [this.#moreButton(start, first, true), ...sections]
          : [...sections, this.#moreButton(first + count, stop, false)];
        button.replaceWith(...parts.filter(Boolean));
        if (earlier) element.scrollTop = element.scrollHeight - fromEnd;
        if (hadFocus) element.focus({ preventScroll: true });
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
}
