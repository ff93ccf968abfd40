// The pieces that views are made of. Strings only ever become text nodes, so no name is markup.

/** The element that holds the documents. */
export const DATA = /** @type {HTMLElement} */ (document.getElementById("documents"));

/**
 * The view of each format.
 * @type {Map<string, View<any>>}
 */
export const views = new Map();

/** @template D @param {string} format @param {View<D>} view */
export function defineView(format, view) {
  views.set(format, view);
}

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * An element. A string in place of the attributes is its class.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes | string} attributes @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  return fill(document.createElement(tag), attributes ? named : {}, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Attributes | string} attributes @param {() => void} action @param {Child[]} children */
export function button(attributes, action, ...children) {
  const element = h("button", attributes, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * A labelled menu of [value, text] pairs.
 * @param {string} label @param {string[][]} choices @param {(value: string) => void} action
 */
export function menu(label, choices, action) {
  const options = choices.map(([value, text]) => h("option", { value }, text));
  const select = h("select", { name: label.toLowerCase() }, ...options);
  select.addEventListener("change", () => action(select.value));
  return { select, element: h("label", "menu", label, select) };
}

/** @param {string} title @param {string} note @param {Child[]} children */
export function section(title, note, ...children) {
  const heading = h("header", "", h("h2", "", title), note && h("p", "note", note));
  return h("section", { "aria-label": title }, heading, ...children);
}

/**
 * The answer, at the top of a view.
 * @param {Tone} tone @param {string} badge @param {string} headline @param {Child[]} children
 */
export function banner(tone, badge, headline, ...children) {
  const mark = { bad: "✕ ", good: "✓ ", plain: "" }[tone];
  const heading = h("h1", "", h("span", "badge", mark + badge), " ", headline);
  return h("div", `banner ${tone}`, heading, ...children);
}

/** @param {string} label @param {Child} value @param {Child[]} notes */
export function tile(label, value, ...notes) {
  return h("div", "", h("dt", "", label), h("dd", "value", value), h("dd", "note", ...notes));
}

/**
 * A bar from the left edge.
 * @param {number} share from 0 to 1
 */
export function bar(share) {
  const filled = h("i", "");
  filled.style.width = `${100 * (share || 0)}%`;
  return h("span", "bar", filled);
}

/**
 * A bar from the middle: right for a rise, left for a fall.
 * @param {number} share from -1 to 1 @param {boolean} worse
 */
export function signedBar(share, worse) {
  const filled = h("i", worse ? "worse" : "better");
  filled.style.width = `${50 * Math.abs(share || 0)}%`;
  filled.style.left = `${50 + 50 * Math.min(0, share || 0)}%`;
  return h("span", "bar signed", share !== 0 && filled);
}

/**
 * A frame whose content is drawn for its width, and again when that changes.
 * @param {string} style @param {(width: number, redraw: () => void) => Element} draw
 */
export function responsive(style, draw) {
  const frame = h("div", style);
  // The gauge has no height, so what is drawn cannot resize what is observed.
  const gauge = h("div", "");
  let drawnWidth = 0;
  const redraw = () => frame.replaceChildren(draw(drawnWidth, redraw));
  new ResizeObserver(() => {
    if (!gauge.clientWidth || gauge.clientWidth === drawnWidth) return;
    drawnWidth = gauge.clientWidth;
    redraw();
  }).observe(gauge);
  return h("div", "", gauge, frame);
}
