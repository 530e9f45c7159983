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

// Text and <mark> elements. The offsets count code points, where JavaScript counts UTF-16 units.
export function marked(text, highlights) {
  const points = /[\u{10000}-\u{10ffff}]/u.test(text) ? Array.from(text) : null;
  const slice = (start, end) => points?.slice(start, end).join("") ?? text.slice(start, end);
  const edges = [0, ...highlights.flat()];
  return edges.map((edge, n) => {
    const piece = slice(edge, edges[n + 1]);
    return n % 2 ? make("mark", piece) : piece;
  });
}

export const grouped = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
export const cosine = (value) => value.toFixed(3);
export const titleOf = ({ title, id }) => title || id;

// A file's id is its path. A record's is not, so its file is named too.
export function sourceOf({ id, path }) {
  if (!path) return id;
  const parts = path.replaceAll("\\", "/");
  return parts.endsWith(`/${id}`) ? id : `${parts.split("/").at(-1)} › ${id}`;
}

// china_nnp as "china", and "proper noun" in small type.
export function termLabel(term, { suffixes }) {
  const [, word, suffix] = term.match(/^(.+)_([^_]+)$/) ?? [];
  return Object.hasOwn(suffixes, suffix) ? [word, " ", make("small", suffixes[suffix])] : [term];
}

export function message(heading, ...details) {
  return make("div.message", make("h2", heading), details);
}

export function failure(error, retry) {
  const heading = error.refused ? "That cannot be answered" : "Something went wrong";
  const again = !error.refused && make("button.quiet", { onclick: retry }, "Try again");
  return message(heading, make("p", { role: "alert" }, error.message), again);
}
