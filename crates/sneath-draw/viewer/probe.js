"use strict";
/* exported probe */
// For tests only. Appended to a page, it acts as a user would and writes down what it then sees.

/** @param {string} wanted The name of a sample. */
async function probe(wanted) {
  const texts = () =>
    [...stage.querySelectorAll(".texts text")].map((text) => text.textContent?.trim());
  const middle = (/** @type {string} */ selector) => {
    const { x, y, width, height } = part(stage, selector).getBoundingClientRect();
    return { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
  };
  const press = (/** @type {string} */ id) => part(document, id).dispatchEvent(new Event("click"));
  const type = (/** @type {string} */ text) => {
    search.value = text;
    search.dispatchEvent(new Event("input"));
  };
  /** @type {Record<string, unknown>} */
  const seen = { opened: texts() };

  type(wanted);
  seen.found = part(document, "#found").textContent;
  for (let turn = 0; turn < 12; turn++) {
    stage.dispatchEvent(new WheelEvent("wheel", { ...middle(".marks circle"), deltaY: -150 }));
  }
  type("");
  seen.zoomed = texts();
  press("#fit");
  seen.fitted = texts();

  type(wanted);
  search.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  seen.visited = texts();
  const before = middle(".marks circle");
  stage.dispatchEvent(new PointerEvent("pointerdown", before));
  stage.dispatchEvent(new PointerEvent("pointermove", { ...before, clientY: before.clientY + 40 }));
  stage.dispatchEvent(new PointerEvent("pointerup", before));
  seen.dragged = Math.round(middle(".marks circle").clientY - before.clientY);
  stage.dispatchEvent(new PointerEvent("pointermove", middle(".marks circle")));
  seen.card = card.hidden ? null : card.textContent;

  let file = new Blob();
  URL.createObjectURL = (saved) => ((file = /** @type {Blob} */ (saved)), "#");
  HTMLAnchorElement.prototype.click = () => {};
  press("#save");
  const saved = new DOMParser().parseFromString(await file.text(), "image/svg+xml");
  seen.saved = [...saved.querySelectorAll("svg text")].map((text) => text.textContent?.trim());
  seen.elements = document.querySelectorAll("img, b").length;
  // Escaped, so that the page's own escaping changes nothing.
  const escaped = (/** @type {string} */ sign) => `\\u00${sign.charCodeAt(0).toString(16)}`;
  document.body.textContent = JSON.stringify(seen).replace(/[<>&]/g, escaped);
}
