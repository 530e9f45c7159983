// Moves labels as little as it can, until none covers another.

const STEP = 5; // Pixels between the places that are tried.
const GAP = { x: 8, y: 1 };
const FILL = 0.3; // Labels may cover this share of the plane before it grows taller.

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
