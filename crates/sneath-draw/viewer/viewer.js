"use strict";
/* exported Viewer, search */

/** The most matches that are marked, and names or values that a card lists. */
const MOST_MARKS = 3000;
const MOST_LISTED = 12;
/** How near to a tip the pointer must come, in pixels. */
const REACH = 8;

/** @param {ParentNode} parent @param {string} selector */
function part(parent, selector) {
  const found = parent.querySelector(selector);
  if (!found) throw new Error(`the page lacks ${selector}`);
  return found;
}

const stage = /** @type {HTMLElement} */ (part(document, "#stage"));
const card = /** @type {HTMLElement} */ (part(document, "#card"));
const search = /** @type {HTMLInputElement} */ (part(document, "#search"));

/** One picture on the stage. */
class Viewer {
  /** @param {HTMLTemplateElement} template */
  constructor({ content }) {
    /** @type {Data} */
    this.data = JSON.parse(part(content, "script").textContent ?? "");
    this.camera = new Camera(this.data);
    this.picture = document.importNode(part(content, "svg"), true);
    const lines = [...this.picture.querySelectorAll(".shapes [stroke-width]")];
    this.widths = new Map(lines.map((line) => [line, Number(line.getAttribute("stroke-width"))]));
    /** @type {Place[]} */
    this.matches = [];
    this.visited = -1;
    stage.replaceChildren(this.picture);
    this.fit();
  }

  fit() {
    const [width, height] = [stage.clientWidth, stage.clientHeight];
    Object.assign(this.camera, { width, height });
    this.set("svg", { width, height });
    const box = /** @type {SVGGElement} */ (part(this.picture, ".legend")).getBBox();
    const scale = Math.min(1, height / (box.height + 24));
    const legend = box.width && (box.width + 24) * scale;
    this.set(".keys", { transform: `translate(${width - legend + 12 * scale} 12)scale(${scale})` });
    this.set(".keys > rect", { x: -12, y: -12, width: legend / scale, height: box.height + 24 });
    this.camera.fit(legend);
    this.draw();
  }

  /** @param {string} selector @param {Record<string, string | number>} attributes */
  set(selector, attributes) {
    const target = part(stage, selector);
    for (const [name, value] of Object.entries(attributes))
      target.setAttribute(name, String(value));
  }

  draw() {
    const { camera } = this;
    this.set(".shapes", {
      transform: `matrix(${camera.kx} 0 0 ${camera.ky} ${camera.dx} ${camera.dy})`,
    });
    // Lines that were thinned for the whole picture fill out as the tips move apart.
    const least = Math.min(0.7 * this.data.pitch * camera.ky, 1.3);
    for (const [line, width] of this.widths)
      line.setAttribute("stroke-width", String(Math.max(width, least)));
    const marked = this.matches
      .filter(([x, y]) => camera.sees(...camera.at(x, y)))
      .slice(0, MOST_MARKS);
    const marks = marked.map(([x, y, , lead]) => {
      const [cx, cy] = camera.at(x, y);
      const r = 5 + (this.data.hasLeaders ? 0 : lead * camera.kx);
      return element("circle", { cx, cy, r, fill: "none", stroke: FOUND, "stroke-width": 2 });
    });
    part(this.picture, ".marks").replaceChildren(...marks);
    part(this.picture, ".texts").replaceChildren(
      ...drawTexts(camera, new Set(marked)),
      ...drawScaleBar(camera),
    );
    card.hidden = true;
  }

  /** Marks the places with a name or a value that holds `text`, whole names first.
   * @param {string} text */
  find(text) {
    const { places, names, columns } = this.data;
    const wanted = text.trim().toLowerCase();
    const holds = (/** @type {string} */ value) => value.toLowerCase().includes(wanted);
    const hits = columns.map(({ values, ranks }) => ({ ranks, held: values.map(holds) }));
    const fits = (/** @type {number} */ sample) =>
      holds(names[sample] ?? "") || hits.some(({ ranks, held }) => held[ranks[sample] ?? -1]);
    const isNamed = (/** @type {Place} */ place) =>
      place[5].some((sample) => names[sample]?.toLowerCase() === wanted);
    const found = wanted ? places.filter((place) => place[5].some(fits)) : [];
    this.matches = [...found.filter(isNamed), ...found.filter((place) => !isNamed(place))];
    this.visited = -1;
    const samples = found.flatMap((place) => place[5]).filter(fits).length;
    const hint = samples ? "; Enter goes to the next" : "";
    part(document, "#found").textContent = wanted
      ? `${samples} found${hint}`
      : "Scroll to zoom, drag to move";
    this.draw();
  }

  visitNext() {
    this.visited = (this.visited + 1) % Math.max(this.matches.length, 1);
    const place = this.matches[this.visited];
    if (place) this.camera.visit(place);
    this.draw();
  }

  /** The place whose circle, or whose tip with its name, is nearest to a point of the screen.
   * @param {number} x @param {number} y */
  placeAt(x, y) {
    const { camera, data } = this;
    let [nearest, least] = [/** @type {Place | undefined} */ (undefined), REACH];
    for (const place of data.places) {
      const [px, py] = camera.at(place[0], place[1]);
      const [cos, sin, lead] = [Math.cos(place[2]), Math.sin(place[2]), place[3] * camera.kx];
      const length = data.hasLeaders ? lead + 7 * place[4].length : 0;
      const along = Math.min(Math.max((x - px) * cos + (y - py) * sin, 0), length);
      const distance =
        Math.hypot(px + along * cos - x, py + along * sin - y) - (data.hasLeaders ? 0 : lead);
      if (distance < least) [nearest, least] = [place, distance];
    }
    return nearest;
  }

  /** The names of some samples, and their values in each column. @param {number[]} samples */
  describe(samples) {
    const listed = (/** @type {string[]} */ items) =>
      items.slice(0, MOST_LISTED).join(", ") +
      (items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : "");
    const lines = this.data.columns.map(({ title, values, ranks }) => {
      /** @type {Map<string, number>} */
      const counts = new Map();
      for (const value of samples.map((sample) => values[ranks[sample] ?? -1])) {
        if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
      }
      const counted = [...counts].map(([value, count]) =>
        samples.length > 1 ? `${value} (${count})` : value,
      );
      return counts.size ? `${title || "group"}: ${listed(counted)}` : "";
    });
    return [
      listed(samples.map((sample) => this.data.names[sample] ?? "")),
      ...new Set(lines.filter(Boolean)),
    ].join("\n");
  }

  /** @param {PointerEvent} event */
  hover({ clientX, clientY }) {
    const place = this.placeAt(clientX, clientY - stage.offsetTop);
    card.hidden = !place;
    if (!place) return;
    card.textContent = this.describe(place[5]);
    card.style.left = `${Math.max(Math.min(clientX + 14, innerWidth - card.offsetWidth - 4), 0)}px`;
    card.style.top = `${Math.max(Math.min(clientY + 14, innerHeight - card.offsetHeight - 4), 0)}px`;
  }

  /** @param {number} factor */
  zoom(factor, x = this.camera.width / 2, y = this.camera.height / 2, sideways = false) {
    this.camera.zoom(factor, x, y, sideways);
    this.draw();
  }
}
