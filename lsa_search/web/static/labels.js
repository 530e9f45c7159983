// The map's labels: short names that stay distinct, and places where none covers another.

const STEP = 5; // Pixels between the places that are tried.
const GAP = { x: 8, y: 1 };
const FILL = 0.3; // Labels may cover this share of the plane before it grows taller.
const LONGEST = 34; // characters
const OPENING = 10; // What stays of a beginning that several names share.

const cut = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

// A title that is not unique is replaced by the id. A long prefix that two names share is cut.
export function shortNames(documents) {
  const isUnique = (title) => documents.filter((other) => other.title === title).length === 1;
  const names = documents.map(({ title, id }) => (title && isUnique(title) ? title : id));
  return names.map((name, n) => {
    const shared = Math.max(
      0,
      ...names.map((other, m) => (m === n ? 0 : sharedLength(name, other))),
    );
    if (name.length <= LONGEST || shared < LONGEST - OPENING) return cut(name, LONGEST);
    const word = name.slice(0, shared).match(/[\p{L}\p{N}]{0,10}$/u).index;
    const rest = name.slice(Math.min(word, name.length - (LONGEST - OPENING - 1)));
    return `${name.slice(0, OPENING)}…${cut(rest, LONGEST - OPENING - 1)}`;
  });
}

const collide = (a, b) =>
  a.x < b.x + b.width + GAP.x &&
  b.x < a.x + a.width + GAP.x &&
  a.y < b.y + b.height + GAP.y &&
  b.y < a.y + a.height + GAP.y;

// Offsets from a point, in ever wider rings.
function* rings(reach) {
  yield [0, 0];
  for (let radius = STEP; radius < reach; radius += STEP) {
    const count = Math.ceil((Math.PI * radius) / STEP);
    for (let n = 0; n < count; n++) {
      const angle = Math.PI / 2 + (2 * Math.PI * n) / count;
      yield [radius * Math.cos(angle), radius * Math.sin(angle)];
    }
  }
}

// Each label has a size and an x and y from 0 to 1. Earlier labels keep their places best.
// Gives the plane's height, and each label's box, or null if there is no room for it.
export function arrange(labels, width, leastHeight) {
  const area = labels.reduce((sum, label) => sum + label.width * label.height, 0);
  const height = Math.max(leastHeight, Math.ceil(area / FILL / width));
  const boxes = [];
  for (const label of labels) {
    const room = { x: width - label.width, y: height - label.height };
    let found = null;
    for (const [dx, dy] of rings(Math.max(width, height))) {
      const box = { ...label, x: label.x * room.x + dx, y: label.y * room.y + dy };
      const inside = box.x >= 0 && box.y >= 0 && box.x <= room.x && box.y <= room.y;
      if (inside && !boxes.some((other) => other && collide(box, other))) {
        found = box;
        break;
      }
    }
    boxes.push(found);
  }
  return { height, boxes };
}
