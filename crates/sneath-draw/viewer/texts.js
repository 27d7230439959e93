"use strict";
/* exported element, drawTexts, drawScaleBar */

/** The side of the squares in which the room taken by text is kept. */
const SQUARE = 3;
/** Names appear when each has this many pixels across it, and then grow to their full size. */
const LEAST_NAME = 9;
const FULL_NAME = 12;
/** From a point to the text that starts there. */
const INDENT = 3;
const FOUND = "#c1121f";

/** @param {string} tag @param {Record<string, string | number>} attributes */
function element(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** Text that is never upside down. @param {Anchor} at @param {Lettering} lettering */
function lettered([x, y, angle], { text, size, color, bold, centred }) {
  const backwards = Math.cos(angle) < -1e-6;
  const turn = (angle * 180) / Math.PI - (backwards ? 180 : 0);
  const attributes = {
    transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})rotate(${turn.toFixed(2)})`,
    x: centred ? 0 : backwards ? -INDENT : INDENT,
    y: 0.35 * size,
    "text-anchor": centred ? "middle" : backwards ? "end" : "start",
    "font-size": size,
    "font-weight": bold ? "bold" : "normal",
    fill: color,
  };
  return element("text", attributes, text);
}

/** @param {number} x @param {number} y */
function square(x, y) {
  return Math.floor(x / SQUARE) * 65536 + Math.floor(y / SQUARE);
}

/** The texts of one frame, of which each is written only if it is in sight and has room. */
class Sheet {
  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    /** @type {Element[]} */
    this.texts = [];
    /** @type {Set<number>} */
    this.taken = new Set();
    this.leaders = "";
  }

  /** @param {Anchor} at @param {Lettering} lettering */
  write(at, lettering) {
    const [[x, y, angle], { text, size, centred }] = [at, lettering];
    if (!text || !this.camera.sees(x, y)) return false;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const width = Math.min(0.55 * size * text.length, this.camera.width);
    const squares = [];
    for (let step = 0; step <= width; step += SQUARE) {
      const along = step + (centred ? -width / 2 : INDENT);
      for (const aside of [-size / 4, 0, size / 4]) {
        const under = square(x + along * cos - aside * sin, y + along * sin + aside * cos);
        if (this.taken.has(under)) return false;
        squares.push(under);
      }
    }
    for (const under of squares) this.taken.add(under);
    this.texts.push(lettered(at, lettering));
    return true;
  }

  /** Writes a name where names line up, or at its tip if that is out of sight.
   * @param {Place} place @param {Omit<Lettering, "text">} style */
  name(place, style) {
    const { camera } = this;
    const [tip, outer] = [camera.at(place[0], place[1]), camera.outer(place)];
    const isLed = camera.data.hasLeaders && camera.sees(...outer) && place[3] > 0;
    const start = isLed || !camera.data.hasLeaders ? outer : tip;
    if (this.write([...start, place[2]], { ...style, text: place[4] }) && isLed) {
      this.leaders += `M${tip.join(" ")}L${outer.join(" ")}`;
    }
  }

  /** Notes were fitted to the picture, so they shrink with it. */
  notes() {
    const { camera } = this;
    for (const note of camera.data.notes) {
      const [[x, y, angle], [from, until]] = [note.at, note.zooms];
      if (camera.ky < from || camera.ky >= until) continue;
      this.write([...camera.at(x, y), angle], {
        ...note,
        size: note.size * Math.min(Math.max(camera.ky, 0.7), 1),
      });
    }
  }

  /** Keeps names off the circles of a network. */
  avoidCircles() {
    for (const place of this.camera.data.places) {
      const [[x, y], radius] = [
        this.camera.at(place[0], place[1]),
        place[3] * this.camera.kx - SQUARE,
      ];
      if (!this.camera.sees(x, y)) continue;
      for (let along = 0; along < 2 * Math.PI * radius; along += SQUARE / 2) {
        this.taken.add(
          square(x + radius * Math.cos(along / radius), y + radius * Math.sin(along / radius)),
        );
      }
    }
  }
}

/** The names, supports and other texts to show; those of `matches` first.
 * @param {Camera} camera @param {Set<Place>} matches */
function drawTexts(camera, matches) {
  const { places, pitch, hasLeaders } = camera.data;
  const [sheet, room] = [new Sheet(camera), pitch * camera.ky];
  const plain = { size: Math.min(room, FULL_NAME), color: "#222222", bold: false, centred: false };
  for (const [x, y, angle, lead, caption, samples] of matches) {
    // The blank leaves room for the mark.
    sheet.name([x, y, angle, lead, caption && ` ${caption} `, samples], {
      ...plain,
      size: FULL_NAME,
      color: FOUND,
      bold: true,
    });
  }
  sheet.notes();
  if (room >= LEAST_NAME) {
    if (!hasLeaders) sheet.avoidCircles();
    for (const place of places) if (!matches.has(place)) sheet.name(place, plain);
  }
  const dotted = { d: sheet.leaders, fill: "none", stroke: "#bbbbbb", "stroke-dasharray": "1 3" };
  return [element("path", dotted), ...sheet.texts];
}

/** A bar of 1, 2 or 5 times a power of ten, in the lower left corner. @param {Camera} camera */
function drawScaleBar({ data, kx, height }) {
  const most = (150 * data.lengthOfPixel) / kx;
  if (!(most > 0)) return [];
  const power = 10 ** Math.floor(Math.log10(most));
  const length = Number(
    (power * ([5, 2].find((digit) => digit * power <= most) ?? 1)).toPrecision(1),
  );
  const [end, y] = [20 + (length / data.lengthOfPixel) * kx, height - 20];
  return [
    element("rect", { x: 10, y: y - 10, width: end + 55, height: 20, fill: "white" }),
    element("path", { d: `M20 ${y - 4}v8m0-4H${end}m0-4v8`, fill: "none", stroke: "#222222" }),
    element("text", { x: end + 8, y: y + 4 }, String(length)),
  ];
}
