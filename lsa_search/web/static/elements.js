// Builds elements. Strings only ever become text nodes, so a document cannot bring markup.

// make("a.term", { href }, "china"). Children may be nested in arrays; false and null are left out.
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      for (const property of Object.entries(value)) element.style.setProperty(...property);
    } else if (typeof value === "function") element[name] = value;
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// The server's offsets count code points, where JavaScript counts UTF-16 units.
export function inCodeUnits(text) {
  const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }, n) => index - n);
  return (offset) => offset + wide.findLastIndex((point) => point < offset) + 1;
}

// Text and <mark> elements.
export function marked(text, highlights, convert = inCodeUnits(text)) {
  const edges = [0, ...highlights.flat().map(convert)];
  return edges.map((edge, n) => {
    const piece = text.slice(edge, edges[n + 1]);
    return n % 2 ? make("mark", piece) : piece;
  });
}

export const grouped = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
export const cosine = (value) => value.toFixed(3);
export const titleOf = ({ title, id }) => title || id;

// china_nnp as "china", and "proper noun" in small type. In the untagged space log_in is a word.
export function termLabel(term, space, { suffixes }) {
  const [, word, suffix] = (space === "tagged" && term.match(/^(.+)_([^_]+)$/)) || [];
  return Object.hasOwn(suffixes, suffix) ? [word, " ", make("small", suffixes[suffix])] : [term];
}

// A link in a panel beside the results, with its figure.
export const sideRow = (attributes, label, figure) =>
  make("li", make("a", attributes, make("span", label), " ", make("span.count", figure)));

export function message(heading, ...details) {
  return make("div.message", make("h2", heading), details);
}

export function failure(error, retry) {
  const heading = error.refused ? "That cannot be answered" : "Something went wrong";
  const again = !error.refused && make("button.quiet", { onclick: retry }, "Try again");
  return message(heading, make("p", { role: "alert" }, error.message), again);
}
