// The page before anything is asked: queries taken from this index, and how to write others.

import { ask } from "./api.js";
import { grouped, make } from "./elements.js";
import { toQuery } from "./state.js";

const SYNTAX = [
  ['"two words"', "An exact phrase"],
  ["-word", "Without this word"],
  ["+word", "With this word, always"],
  ["wor*", "Any word that begins so"],
  ["type:pdf", "A filter: also path:, date:, from:, to:, title:, label:"],
];
const OTHER_CLASSES = { fine: "_propn, _verb, _adj, _adv", coarse: "_verb, _adj, _adv" };

const section = (heading, body) => make("section", make("h2.label", heading), body);

function homograph({ word, uses }) {
  const use = ({ term, description, occurrences }) =>
    make("a", { href: toQuery(term) }, description, " ", make("span.count", grouped(occurrences)));
  return make("li", make("a.word", { href: toQuery(word) }, word), uses.map(use));
}

export async function welcomeView(state, about, signal) {
  const { homographs, subjects } = await ask("examples", {}, signal);
  const subject = (word) => make("li", make("a", { href: toQuery(word) }, word));
  const classes = OTHER_CLASSES[about.tags];
  const forms = classes ? [["word_noun", `One use: also ${classes}`], ...SYNTAX] : SYNTAX;
  const syntax = forms.map(([form, meaning]) =>
    make("div", make("dt", make("code", form)), make("dd", meaning)),
  );
  const element = make(
    "div.welcome",
    homographs.length > 0 &&
      section(
        "Words with more than one use here",
        make("ul.homographs", homographs.map(homograph)),
      ),
    subjects.length > 0 &&
      section("Subjects in this index", make("ul.chips", subjects.map(subject))),
    section("Narrow a search", make("dl.syntax", syntax)),
  );
  return { element, summary: "" };
}
