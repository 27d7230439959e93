"use strict";

const templates = [...document.querySelectorAll("template")];
const menu = /** @type {HTMLSelectElement} */ (part(document, "#views"));
menu.append(...templates.map((_, index) => new Option(`${index + 1} of ${templates.length}`)));
menu.hidden = templates.length < 2;

function openChosen() {
  const opened = new Viewer(/** @type {HTMLTemplateElement} */ (templates[menu.selectedIndex]));
  opened.find(search.value);
  return opened;
}

let viewer = openChosen();
/** Where the pointer was last, while it drags. @type {PointerEvent | undefined} */
let dragged;

menu.addEventListener("change", () => (viewer = openChosen()));
addEventListener("resize", () => viewer.fit());
part(document, "#in").addEventListener("click", () => viewer.zoom(2));
part(document, "#out").addEventListener("click", () => viewer.zoom(0.5));
part(document, "#fit").addEventListener("click", () => viewer.fit());
part(document, "#save").addEventListener("click", () => saveAsSvg(viewer.picture, viewer.camera));
search.addEventListener("input", () => viewer.find(search.value));
search.addEventListener("keydown", ({ key }) => key === "Enter" && viewer.visitNext());

stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // With Shift, some browsers report the wheel as sideways; some count lines and not pixels.
    const pixels = (event.deltaY || event.deltaX) * (event.deltaMode ? 30 : 1);
    viewer.zoom(
      2 ** (-pixels / 200),
      event.clientX,
      event.clientY - stage.offsetTop,
      event.shiftKey,
    );
  },
  { passive: false },
);
stage.addEventListener("pointerdown", (event) => viewer.hover((dragged = event)));
stage.addEventListener("pointerleave", () => (card.hidden = true));
for (const end of ["pointerup", "pointercancel"])
  addEventListener(end, () => (dragged = undefined));
addEventListener("pointermove", (event) => {
  if (!dragged) return viewer.hover(event);
  viewer.camera.dx += event.clientX - dragged.clientX;
  viewer.camera.dy += event.clientY - dragged.clientY;
  dragged = event;
  viewer.draw();
});
