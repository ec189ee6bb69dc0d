// Building elements. A string always becomes a text node, so no name can turn into markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const element = make("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", act);
  return element;
}

/** @param {string} text One of our own sentences, in which backticks mark a command. */
export const prose = (text) =>
  make("span", {}, ...text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));

/** @param {Child[]} children */
export const note = (...children) => make("p", { class: "note" }, ...children);

/** @param {Child[]} children */
export const small = (...children) => make("small", {}, ...children);

/** @param {Child[]} items */
export const list = (items) => make("ul", {}, ...items.map((item) => make("li", {}, item)));

/**
 * @param {string} summary
 * @param {Child[]} children
 */
export const folded = (summary, ...children) =>
  make("details", {}, make("summary", {}, summary), ...children);

/** @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  make(
    "dl",
    {},
    ...pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
  );

/**
 * A table that scrolls by itself where it is too wide. Each row starts with its heading.
 * @param {string} name What a screen reader calls it.
 * @param {(string | HTMLTableCellElement)[]} headings
 * @param {(Child | Child[])[][]} rows
 * @param {string} [kind] Its class.
 */
export function table(name, headings, rows, kind = "") {
  const head = headings.map((each) =>
    typeof each === "string" ? make("th", { scope: "col" }, each) : each,
  );
  const body = rows.map(([first, ...rest]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, ...[first].flat()),
      ...rest.map((cell, at) =>
        make("td", { "data-heading": head[at + 1].textContent }, ...[cell].flat()),
      ),
    ),
  );
  const parts = [make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)];
  const region = { class: "scrolls", role: "region", "aria-label": name, tabindex: "0" };
  return make("div", region, make("table", { class: kind }, ...parts));
}
