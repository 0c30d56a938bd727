// @ts-check
"use strict";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const share = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1 });

/** @param {number} amount @returns {string} */
function money(amount) {
  const digits = amount > 0 && amount < 0.01 ? 4 : 2;
  return "$" + amount.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** The box beside a slider, which also takes values past the slider's end.
 * @param {Element} slider @returns {HTMLInputElement} */
const boxOf = (slider) => /** @type {HTMLInputElement} */ (slider.previousElementSibling);

/** @param {HTMLFormElement} form */
function calculate(form) {
  /** @param {string} name @returns {number} */
  const read = (name) => {
    const slider = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    const box = boxOf(slider);
    return box.value === box.defaultValue ? Number(slider.dataset.exact) : Math.max(0, box.valueAsNumber || 0);
  };
  const { context, price, cacheWrite, cacheRead } = form.dataset;
  const turns = read("turns");
  const windows = read("windows");
  const perTurn = Math.round(read("servers") * read("tools") * read("tokens"));
  const turnCost = (perTurn * windows * Number(price)) / 1e6;
  const results = {
    perTurn: whole.format(perTurn),
    share: share.format(perTurn / Number(context)),
    total: whole.format(perTurn * turns * windows),
    cost: money(turnCost * turns),
    cached: money(turns < 1 ? 0 : turnCost * (Number(cacheWrite) + Number(cacheRead) * (turns - 1))),
    processes: whole.format(read("servers") * windows),
  };
  for (const [name, text] of Object.entries(results)) {
    /** @type {HTMLOutputElement} */ (form.elements.namedItem(name)).value = text;
  }
}

for (const form of document.forms) {
  for (const slider of form.querySelectorAll("input")) {
    if (slider.type !== "range") continue;
    const box = boxOf(slider);
    slider.addEventListener("input", () => {
      box.value = slider.value;
      calculate(form);
    });
    box.addEventListener("input", () => {
      slider.value = box.value || "0";
      calculate(form);
    });
  }
  // The event comes before the inputs are reset.
  form.addEventListener("reset", () => setTimeout(calculate, 0, form));
  form.addEventListener("submit", (event) => event.preventDefault());
  calculate(form);
}
