// DOM helpers. Strings always become text nodes, so no name can inject markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  setChildren(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function setChildren(element, children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = make("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} text Trusted text, in which backticks mark a command. */
export const prose = (text) =>
  make(
    "span",
    {},
    ...text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part)),
  );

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
export const collapsible = (summary, ...children) =>
  make("details", {}, make("summary", {}, summary), ...children);

/** @param {[string, Child][]} pairs */
export const definitionList = (pairs) =>
  make(
    "dl",
    {},
    ...pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
  );

/**
 * Creates a table that scrolls horizontally if it is too wide. Each row starts with its heading.
 * @param {string} name The accessible name.
 * @param {(string | HTMLTableCellElement)[]} headings
 * @param {(Child | Child[])[][]} rows
 * @param {string} [kind] The table's CSS class.
 */
export function table(name, headings, rows, kind = "") {
  const head = headings.map((heading) =>
    typeof heading === "string" ? make("th", { scope: "col" }, heading) : heading,
  );
  const body = rows.map(([first, ...rest]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, ...[first].flat()),
      ...rest.map((cell, index) =>
        make("td", { "data-heading": head[index + 1].textContent }, ...[cell].flat()),
      ),
    ),
  );
  const parts = [make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)];
  const region = { class: "scrolls", role: "region", "aria-label": name, tabindex: "0" };
  return make("div", region, make("table", { class: kind }, ...parts));
}
