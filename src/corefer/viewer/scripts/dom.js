// Small helpers. Users' text reaches the page only through `make` and textContent, so it stays text.

const byId = id => document.getElementById(id);
const buttonOf = action => document.querySelector(`[data-action=${action}]`);

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else setOrRemove(element, name, value);
  }
  fill(element, children);
  return element;
}

/** Children may be nested in lists. Those that are empty, false or missing are left out. */
function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

function setOrRemove(element, name, value) {
  if (value) element.setAttribute(name, value);
  else element.removeAttribute(name);
}

/** Takes an object that says of some actions whether their buttons can be used. */
function enable(usable) {
  for (const [action, isUsable] of Object.entries(usable)) buttonOf(action).disabled = !isUsable;
}

function table(header, rows) {
  const row = ([first, ...rest]) =>
    make(
      "tr",
      {},
      make("th", {scope: "row"}, first),
      rest.map(cell => make("td", {}, cell)),
    );
  const head = make(
    "tr",
    {},
    header.map(title => make("th", {scope: "col"}, title)),
  );
  return make("table", {}, make("thead", {}, head), make("tbody", {}, rows.map(row)));
}

const number = value => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const cycled = (index, length) => (index + length) % length;
const sum = values => values.reduce((total, value) => total + value, 0);

/** With commas between the items, and "and" before the last. */
function listed(items) {
  return items.flatMap((item, index) => (index ? [index + 1 < items.length ? ", " : " and ", item] : [item]));
}

/** A probability is never shown as certain unless it is. */
function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
}

/** The options that are set, as the command takes them: "--gloss --min-confidence 0.5". */
function asFlags(options) {
  const flag = ([name, value]) => `--${name.replaceAll("_", "-")}${value === true ? "" : ` ${value}`}`;
  return Object.entries(options)
    .filter(([, value]) => value || value === 0)
    .map(flag)
    .join(" ");
}

/** How many of the sorted `items` come before the first for which `isPast` holds. */
function countBefore(items, isPast) {
  let low = 0,
    high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle], middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
