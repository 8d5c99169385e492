// A line chart that fits its box, with a legend and a read-out that follows the pointer or the arrow keys.

/** @import { Axis } from "./axes.js" */
import { fill, h, svg } from "./dom.js";
import { swatch } from "./layout.js";

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ label: string, tone: string, points: Point[] }} Series
 * @typedef {{ x: Axis, y: Axis, series: Series[], ceiling?: { y: number, label: string } }} Plot
 */

const HEIGHT = 236;
const MARGIN = { top: 26, right: 12, bottom: 40, left: 50 };
const TICK_SPACING = 56;

export class Chart {
  #legend = h("div", { class: "legend" });
  #canvas = svg("svg", { height: HEIGHT, role: "img", tabindex: 0 });
  #cursor = svg("g");
  #readout = h("div", { class: "readout", role: "status", hidden: true });
  element = h("figure", { class: "chart" }, this.#canvas, this.#readout, this.#legend);

  /** @type {Plot | undefined} */
  #plot;
  /** @type {Set<string>} */
  #hidden = new Set();
  /** @type {number | undefined} Where the read-out is, from 0 to 1. */
  #at;
  #width = 0;

  /** @param {string} title */
  constructor(title) {
    const canvas = this.#canvas;
    canvas.ariaLabel = `${title}. The arrow keys read out its values.`;
    new ResizeObserver(() => this.#draw()).observe(this.element);
    canvas.addEventListener("pointermove", ({ clientX }) =>
      this.#point((clientX - canvas.getBoundingClientRect().left - MARGIN.left) / this.#width));
    for (const event of ["pointerleave", "blur"]) canvas.addEventListener(event, () => this.#point(undefined));
    canvas.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -0.01, ArrowRight: 0.01, Home: -1, End: 1 }[event.key];
      if (move === undefined || event.altKey) return;
      event.preventDefault();
      this.#point((this.#at ?? 0.5) + move);
    });
  }

  /** @param {Plot} plot */
  show(plot) {
    this.#plot = plot;
    fill(this.#legend, plot.series.length > 1 && plot.series.map((series) => this.#toggle(series)));
    this.#draw();
    return this.element;
  }

  /** @param {Series} series */
  #toggle(series) {
    const button = h("button", { type: "button", "aria-pressed": "true", title: "Show or hide" }, swatch(series));
    button.addEventListener("click", () => {
      if (!this.#hidden.delete(series.label)) this.#hidden.add(series.label);
      button.ariaPressed = String(!this.#hidden.has(series.label));
      this.#draw();
    });
    return button;
  }

  #shown = () => this.#plot?.series.filter(({ label }) => !this.#hidden.has(label)) ?? [];
  /** @param {number} place */
  #across = (place) => Math.round((MARGIN.left + place * this.#width) * 10) / 10;
  /** @param {number} place */
  #up = (place) => Math.round((MARGIN.top + (1 - place) * (HEIGHT - MARGIN.top - MARGIN.bottom)) * 10) / 10;

  #draw() {
    this.#width = this.element.clientWidth - MARGIN.left - MARGIN.right;
    if (!this.#plot || this.#width <= 0) return;
    const { x, y, ceiling } = this.#plot;
    const [left, right, floor] = [this.#across(0), this.#across(1), this.#up(0)];
    /** @type {(value: number, kind: string) => SVGElement} */
    const level = (value, kind) => svg("path", { class: kind, d: `M${left},${this.#up(y.place(value))}H${right}` });
    /** @type {(text: string, x: number, y: number, anchor: string) => SVGElement} */
    const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);

    this.#canvas.setAttribute("viewBox", `0 0 ${this.element.clientWidth} ${HEIGHT}`);
    fill(this.#canvas,
      label(y.title, 0, 11, "start"),
      label(x.title, (left + right) / 2, HEIGHT - 4, "middle"),
      y.ticks(5).flatMap(([value, text]) => [
        level(value, value === 0 ? "axis" : "grid"),
        label(text, left - 8, this.#up(y.place(value)) + 4, "end"),
      ]),
      x.ticks(Math.max(this.#width / TICK_SPACING, 2)).flatMap(([value, text]) => [
        svg("path", { class: "axis", d: `M${this.#across(x.place(value))},${floor}v4` }),
        label(text, this.#across(x.place(value)), floor + 17, "middle"),
      ]),
      ceiling && [level(ceiling.y, "ceiling"), label(ceiling.label, right, this.#up(y.place(ceiling.y)) - 6, "end")],
      this.#shown().map((series, at) => this.#curve(series, { x, y }, at === 0)),
      this.#cursor);
    this.#point(this.#at);
  }

  /**
   * @param {Series} series
   * @param {Pick<Plot, "x" | "y">} axes
   * @param {boolean} isShaded
   */
  #curve({ tone, points }, { x, y }, isShaded) {
    const places = points.map((point) => [this.#across(x.place(point.x)), this.#up(y.place(point.y))]);
    const [first, last] = [places[0], places.at(-1)];
    if (!first || !last) return null;
    const line = `M${first}L${places.join(" ")}`;
    return svg("g", { class: tone },
      isShaded && svg("path", { class: "area", d: `${line}V${this.#up(0)}H${first[0]}Z` }),
      svg("path", { class: "line", d: line }));
  }

  /** @param {number | undefined} at */
  #point(at) {
    this.#at = at === undefined ? undefined : Math.min(Math.max(at, 0), 1);
    const hits = this.#at === undefined ? [] : this.#hitsAt(this.#at);
    this.#readout.hidden = !hits[0];
    fill(this.#cursor);
    if (!this.#plot || !hits[0]) return;
    const { x, y } = this.#plot;
    const place = x.place(hits[0].point.x);
    fill(this.#cursor,
      svg("path", { class: "axis", d: `M${this.#across(place)},${this.#up(0)}V${this.#up(1)}` }),
      hits.map(({ series: { tone }, point }) =>
        svg("circle", { class: tone, cx: this.#across(x.place(point.x)), cy: this.#up(y.place(point.y)), r: 4 })));
    fill(this.#readout,
      h("strong", {}, x.describe(hits[0].point.x)),
      hits.flatMap(({ series, point }) => [swatch(series), h("span", {}, y.describe(point.y))]));
    const offset = place > 0.5 ? -this.#readout.offsetWidth - 12 : 12;
    this.#readout.style.left = `${Math.max(this.#across(place) + offset, 0)}px`;
  }

  /**
   * Each series' nearest point, unless the series ends well short of there.
   * @param {number} at
   */
  #hitsAt(at) {
    /** @param {Point} point */
    const distance = (point) => Math.abs((this.#plot?.x.place(point.x) ?? 0) - at);
    return this.#shown().flatMap((series) => {
      const [point] = series.points.toSorted((one, other) => distance(one) - distance(other));
      return point && distance(point) <= Math.max(0.02, 1 / series.points.length) ? [{ series, point }] : [];
    });
  }
}
