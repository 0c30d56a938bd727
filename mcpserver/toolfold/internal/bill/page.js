// @ts-check
"use strict";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} share @returns {string} */
const percent = (share) => share.toLocaleString("en-US", { style: "percent", maximumFractionDigits: share < 0.0995 ? 1 : 0 });

/** @param {number} amount @returns {string} */
function money(amount) {
  if (amount > 0 && amount < 0.00005) return "<$0.0001";
  const digits = amount > 0 && amount < 0.01 ? 4 : 2;
  return "$" + amount.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** The box beside a slider, which also takes values past the slider's end.
 * @param {Element} slider @returns {HTMLInputElement} */
const boxOf = (slider) => /** @type {HTMLInputElement} */ (slider.previousElementSibling);

/** @param {HTMLFormElement} form */
function calculate(form) {
  /** @param {string} name @returns {HTMLInputElement} */
  const box = (name) => boxOf(/** @type {HTMLInputElement} */ (form.elements.namedItem(name)));
  /** @param {string} name @returns {number} */
  const read = (name) => Math.max(0, box(name).valueAsNumber || 0);
  const { measured, context, price, cacheWrite, cacheRead } = form.dataset;
  const turns = read("turns");
  const windows = read("windows");
  // The sliders start on rounded averages, whose product misses the real total.
  const factors = ["servers", "tools", "tokens"];
  const moved = factors.some((name) => box(name).value !== box(name).defaultValue);
  const perTurn = moved ? Math.round(factors.reduce((product, name) => product * read(name), 1)) : Number(measured);
  const turnCost = (perTurn * windows * Number(price)) / 1e6;
  const results = {
    perTurn: whole.format(perTurn),
    share: percent(perTurn / Number(context)),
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
