// Reusable controls, and the filters that several sections share.
import { button, setChildren, make } from "./dom.js";
import { compression } from "./formatting.js";
import { swatch } from "./names.js";
import { distinct, run, titleOf } from "./run.js";
import { SCENARIO_PARAMS } from "./scenario.js";
import { setParams, selectedOption, formatsOf, languagesOf, operationsOf } from "./view.js";

/**
 * Creates a menu for one URL parameter. It is hidden if it has fewer than two options.
 * @param {string} title
 * @param {string} name
 * @param {(view: View) => [options: string[], value: string]} read
 * @param {(option: string) => string} [formatter]
 * @param {(option: string) => void} [onChange]
 * @returns {Control}
 */
export function menu(
  title,
  name,
  read,
  formatter = (option) => option,
  onChange = (option) => setParams({ [name]: option }),
) {
  const select = make("select", { name });
  select.addEventListener("change", () => onChange(select.value));
  const element = make("label", { class: "control" }, make("span", {}, title), select);
  return {
    element,
    sync(view) {
      const [options, value] = read(view);
      if (String(options) !== String([...select.options].map((option) => option.value))) {
        setChildren(
          select,
          options.map((option) => make("option", { value: option }, formatter(option))),
        );
      }
      select.value = value;
      element.hidden = options.length < 2;
    },
  };
}

/**
 * @param {string} title
 * @param {string} name
 * @param {(view: View) => string} read
 * @returns {Control}
 */
export function textField(title, name, read) {
  const input = make("input", { type: "text", name, size: "10", spellcheck: "false" });
  input.addEventListener("input", () => setParams({ [name]: input.value }, false));
  return {
    element: make("label", { class: "control" }, make("span", {}, title), input),
    sync(view) {
      if (input.value !== read(view)) input.value = read(view);
    },
  };
}

/**
 * Creates checkboxes for a URL parameter that can repeat. They are hidden if none is offered.
 * @param {string} title
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {(view: View) => [offered: string[], checked: string[]]} read
 * @returns {Control}
 */
export function checkboxes(title, name, options, read) {
  const boxes = options.map(([value]) => make("input", { type: "checkbox", name, value }));
  const chips = boxes.map((box, index) => make("label", { class: "chip" }, box, options[index][1]));
  const element = make("fieldset", { class: "control" }, make("legend", {}, title), ...chips);
  element.addEventListener("change", () =>
    setParams({ [name]: boxes.filter((box) => box.checked).map((box) => box.value) }),
  );
  return {
    element,
    sync(view) {
      const [offered, checked] = read(view);
      element.hidden = !offered.length;
      boxes.forEach((box, index) => {
        box.checked = checked.includes(box.value);
        chips[index].hidden = !offered.includes(box.value);
      });
    },
  };
}

/** @param {View} view */
const codecsOf = ({ scenario }) =>
  distinct(["none", ...scenario.benchmarks.flatMap(({ codecs }) => Object.keys(codecs))]);

/** @param {View} view */
export const codecOf = (view) => selectedOption(view.params, "codec", codecsOf(view));

export const codecMenu = () =>
  menu("Compression", "codec", (view) => [codecsOf(view), codecOf(view)], compression);

/**
 * @param {string} title
 * @returns {Control}
 */
export function languageCheckboxes(title) {
  const boxes = Object.keys(run.languages).map((value) =>
    make("input", { type: "checkbox", name: "language", value }),
  );
  const chips = boxes.map((box) => {
    const title = titleOf(box.value);
    const only = { class: "only", "aria-label": `Only ${title}` };
    return make(
      "span",
      { class: "chip" },
      make("label", {}, box, swatch(box.value), title),
      button(only, () => setParams({ language: box.value }), "only"),
    );
  });
  const all = button({ class: "chip" }, () => setParams({ language: null }), "All");
  const element = make("fieldset", { class: "control" }, make("legend", {}, title), all, ...chips);
  element.addEventListener("change", () =>
    setParams({ language: boxes.filter((box) => box.checked).map((box) => box.value) }),
  );
  return {
    element,
    sync({ selectedLanguages, scenario }) {
      all.ariaPressed = String(!selectedLanguages.length);
      boxes.forEach((box, index) => {
        box.checked = selectedLanguages.includes(box.value);
        chips[index].hidden = !languagesOf(scenario).includes(box.value);
      });
    },
  };
}

/** Returns the menus that select a scenario. Each offers the values that the earlier ones allow. */
export const scenarioMenus = () =>
  SCENARIO_PARAMS.map(({ name, title, read }, index) =>
    menu(title, name, ({ scenario }) => {
      const earlier = SCENARIO_PARAMS.slice(0, index);
      const candidates = run.scenarios.filter((candidate) =>
        earlier.every((param) => param.read(candidate) === param.read(scenario)),
      );
      return [distinct(candidates.map(read)), read(scenario)];
    }),
  );

export const filters = () => [
  languageCheckboxes("Languages"),
  ...scenarioMenus(),
  menu(
    "Format",
    "format",
    (view) => [["", ...formatsOf(view.allowed)], view.format],
    (format) => format || "all",
  ),
  menu("Operation", "operation", (view) => [operationsOf(view.scenario), view.operation]),
  menu("Axis", "axis", (view) => [["logarithmic", "linear"], axisOf(view)]),
];

/** @param {View} view */
const axisOf = (view) => (view.logarithmic ? "logarithmic" : "linear");
