"use strict";
/* exported saveAsSvg */

/** Path data as the camera shows it. It holds only absolute M, L, A and Z commands.
 * @param {string} path @param {Camera} camera */
function moved(path, camera) {
  return path.replace(
    /([MLA])([^MLAZ]+)/g,
    (_, /** @type {string} */ command, /** @type {string} */ text) => {
      const numbers = text.split(" ").map(Number);
      const [x = 0, y = 0] = numbers.splice(-2);
      const arc = numbers.map((number, place) => (place < 2 ? number * camera.kx : number));
      return (
        command + [...arc, ...camera.at(x, y)].map((number) => Number(number.toFixed(2))).join(" ")
      );
    },
  );
}

/** Offers what is on the screen as a file. The shapes are moved and not transformed, since some
 * editors would scale the widths of their lines. @param {Element} picture @param {Camera} camera */
function saveAsSvg(picture, camera) {
  const copy = /** @type {Element} */ (picture.cloneNode(true));
  copy.querySelector(".shapes")?.removeAttribute("transform");
  for (const path of copy.querySelectorAll(".shapes path")) {
    path.setAttribute("d", moved(path.getAttribute("d") ?? "", camera));
  }
  const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${document.title}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
