// The filter for required abilities and required reader languages.
import { STANDARD_JOB } from "./compatibility.js";
import { make } from "./dom.js";
import { run, titleOf } from "./run.js";
import { setParams, languagesOf } from "./view.js";

/**
 * @param {string} title
 * @param {string} name
 * @param {[value: string, label: string][]} options
 */
function checkboxGroup(title, name, options) {
  const boxes = options.map(([value]) => make("input", { type: "checkbox", name, value }));
  const chips = boxes.map((box, index) => make("label", { class: "chip" }, box, options[index][1]));
  const element = make("fieldset", { class: "control" }, make("legend", {}, title), ...chips);
  element.addEventListener("change", () =>
    setParams({ [name]: boxes.filter((box) => box.checked).map((box) => box.value) }),
  );
  /** @type {(offered: string[], checked: string[]) => void} */
  const show = (offered, checked) => {
    element.hidden = !offered.length;
    boxes.forEach((box, index) => {
      box.checked = checked.includes(box.value);
      chips[index].hidden = !offered.includes(box.value);
    });
  };
  return { element, show };
}

/** @returns {Control} */
export function needs() {
  const abilities = checkboxGroup("Required abilities", "can", [
    [STANDARD_JOB, "Does the standard job"],
    ...Object.entries(run.abilities),
  ]);
  const readBy = checkboxGroup(
    "Required readers",
    "read-by",
    Object.keys(run.languages).map((name) => [name, `${titleOf(name)} reads it`]),
  );
  const summary = make("summary");
  const element = make("details", { class: "needs" }, summary, readBy.element, abilities.element);
  return {
    element,
    sync(view) {
      abilities.show([STANDARD_JOB, ...Object.keys(run.abilities)], view.needs);
      readBy.show(view.scenario.matrices ? languagesOf(view.scenario) : [], view.readBy);
      const count = view.needs.length + view.readBy.length;
      summary.textContent = `Only libraries that…${count ? ` (${count} selected)` : ""}`;
    },
  };
}
