// The filter by what a library can do, and by who can read it.
import { STANDARD_JOB } from "./compatibility.js";
import { make } from "./dom.js";
import { run, titleOf } from "./run.js";
import { choose, languagesOf } from "./view.js";

/**
 * @param {string} title
 * @param {string} name
 * @param {[value: string, word: string][]} options
 */
function ticks(title, name, options) {
  const boxes = options.map(([value]) => make("input", { type: "checkbox", name, value }));
  const chips = boxes.map((box, at) => make("label", { class: "chip" }, box, options[at][1]));
  const element = make("fieldset", { class: "control" }, make("legend", {}, title), ...chips);
  element.addEventListener("change", () =>
    choose({ [name]: boxes.filter((box) => box.checked).map((box) => box.value) }),
  );
  /** @type {(offered: string[], ticked: string[]) => void} */
  const show = (offered, ticked) => {
    element.hidden = !offered.length;
    boxes.forEach((box, at) => {
      box.checked = ticked.includes(box.value);
      chips[at].hidden = !offered.includes(box.value);
    });
  };
  return { element, show };
}

/** @returns {Control} */
export function needs() {
  const can = ticks("Meets each of these", "can", [
    [STANDARD_JOB, "Does the standard job"],
    ...Object.entries(run.abilities),
  ]);
  const readBy = ticks(
    "Writes what each of these can read",
    "read-by",
    Object.keys(run.languages).map((name) => [name, `${titleOf(name)} reads it`]),
  );
  const summary = make("summary");
  const element = make("details", { class: "needs" }, summary, readBy.element, can.element);
  return {
    element,
    sync(view) {
      can.show([STANDARD_JOB, ...Object.keys(run.abilities)], view.needs);
      readBy.show(view.scenario.matrices ? languagesOf(view.scenario) : [], view.readBy);
      const count = view.needs.length + view.readBy.length;
      summary.textContent = `Only libraries that…${count ? ` (${count} ticked)` : ""}`;
    },
  };
}
