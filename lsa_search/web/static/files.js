// Where a document came from: its file, the link to the original, and whether that has changed.

import { make } from "./elements.js";

const STATES = {
  changed: "The file has changed since it was indexed",
  gone: "The file is gone",
};
const COPIED_MS = 1500;

export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

// "page 4" or "line 120". An attachment's line is its mail's, and stands with that file.
export const placeOf = ({ page, line }, { attachment } = {}) =>
  page ? `page ${page}` : line && !attachment ? `line ${line}` : "";

// The whole path, which one click selects. A record or an attachment is named after it.
export function sourceOf({ id, path, attachment, line }) {
  if (!path) return make("span.source", id);
  const isOwnName = path.replaceAll("\\", "/").endsWith(`/${id.replace(/:\d+$/, "")}`);
  const inMailbox = attachment && line ? `, line ${line}` : "";
  const part = attachment || (!isOwnName && id);
  return make("span.source", make("span.path", path), part && `${inMailbox} › ${part}`);
}

export function originalAddress({ id, attachment }, { page, anchor }) {
  const place = page ? `#page=${page}` : anchor ? `#${encodeURIComponent(anchor)}` : "";
  return `original?${new URLSearchParams({ id })}${attachment ? "" : place}`;
}

function copyButton(path) {
  const button = make("button.link", "Copy path");
  button.onclick = async () => {
    const copied = await navigator.clipboard.writeText(path).then(
      () => "Copied",
      () => "Click the path to select it",
    );
    button.textContent = copied;
    setTimeout(() => (button.textContent = "Copy path"), COPIED_MS);
  };
  return button;
}

// What can be done with a document's file. `place` is the page or anchor to open it at.
export function fileActions(found, place) {
  const { path, file_state: state, attachment } = found;
  if (!path) return [];
  const original = { href: originalAddress(found, place), target: "_blank" };
  return [
    state === "unchanged"
      ? make("a.original", original, attachment ? "Open its mail" : "Open original")
      : make("span.stale", STATES[state]),
    navigator.clipboard && copyButton(path), // Browsers have none for an unencrypted remote page.
  ];
}
