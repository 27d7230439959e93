"use strict";
/* exported Camera */

/** The part of a picture that is seen. A point (x, y) is shown at (x·kx + dx, y·ky + dy). */
class Camera {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.width = this.height = this.kx = this.ky = this.fitted = 1;
    this.dx = this.dy = 0;
  }

  /** Shows all of it, clear of the title and the scale bar, and of a legend this wide.
   * @param {number} legend */
  fit(legend) {
    const [left, top, width, height] = this.data.bounds;
    const [across, down] = [
      Math.max(this.width - legend - 40, 100),
      Math.max(this.height - 90, 100),
    ];
    const [kx, ky] = [Math.min(across / width, 1.6), Math.min(down / height, 1.6)];
    // Names keep their size, so a stretched picture must not squeeze the room kept for them.
    this.kx = this.data.stretches ? Math.max(kx, 1) : Math.min(kx, ky);
    this.ky = this.fitted = this.data.stretches ? ky : this.kx;
    this.dx = 20 + Math.max(across - width * this.kx, 0) / 2 - left * this.kx;
    this.dy = 45 + (down - height * this.ky) / 2 - top * this.ky;
  }

  /** Enlarges around a point of the screen. A stretched picture grows one way at a time.
   * @param {number} factor @param {number} x @param {number} y */
  zoom(factor, x, y, sideways = false) {
    const { stretches, pitch } = this.data;
    const most = Math.max((stretches ? 60 : 600) / pitch, 8);
    const limited = (/** @type {number} */ k) =>
      Math.min(Math.max(k * factor, this.fitted / 2), most) / k;
    const fy = stretches && sideways ? 1 : limited(this.ky);
    const fx = !stretches ? fy : sideways ? limited(this.kx) : 1;
    [this.kx, this.dx] = [this.kx * fx, x + (this.dx - x) * fx];
    [this.ky, this.dy] = [this.ky * fy, y + (this.dy - y) * fy];
  }

  /** Brings a place to the middle, near enough to read the names around it. @param {Place} place */
  visit(place) {
    this.zoom(Math.max((this.data.stretches ? 18 : 30) / this.data.pitch / this.ky, 1), 0, 0);
    const [x, y] = this.at(place[0], place[1]);
    this.dy += this.height / 2 - y;
    if (!this.data.stretches || !this.sees(x, this.height / 2)) this.dx += this.width / 2 - x;
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  at(x, y) {
    return [x * this.kx + this.dx, y * this.ky + this.dy];
  }

  /** Where a place's lead ends on the screen. @param {Place} place */
  outer([x, y, angle, lead]) {
    return this.at(x + lead * Math.cos(angle), y + lead * Math.sin(angle));
  }

  /** @param {number} x @param {number} y */
  sees(x, y) {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }
}
