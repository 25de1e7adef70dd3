// Building blocks. The page is made with `el` alone, so a string can only ever become text.
// html.go joins the scripts of this folder into one, so they share their top-level names.
/* exported badge, breakable, code, commandCard, differences, number, percent, plural, prose */
/* exported section, table, find, unpack */

/**
 * Makes an element.
 * @param {string} name "tag.class.class"
 * @param {Record<string, string | number | (() => void)>} attributes Also "onclick" and "--css-variable".
 * @param {Content[]} content
 */
function el(name, attributes, ...content) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(key.slice("on".length), value);
    else if (key.startsWith("--")) node.style.setProperty(key, String(value));
    else node.setAttribute(key, String(value));
  }
  /** @param {Content} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) node.append(child);
  };
  add(content);
  return node;
}

/** @param {string} text */
const badge = (text, tone = "") => el(`span.badge.${tone}`, {}, text);
/** @param {string | undefined} text */
const code = (text) => el("code", {}, text);
/** @param {number} n */
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: 1 });
/** @param {number} share */
const percent = (share) => share > 0 && share < 0.001 ? "under 0.1%" : `${number(100 * share)}%`;
/**
 * @param {number} n
 * @param {string} noun
 */
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Shows a sentence of the manual, in which backticks stand around code.
 * @param {string} text
 */
const prose = (text) => text.split("`").map((part, i) => i % 2 ? code(part) : part);

/**
 * Lets a long text break after certain characters, rather than inside a word.
 * @param {string} text
 * @param {RegExp} breaks Matches the empty text at each place for a break.
 */
const breakable = (text, breaks) => text.split(breaks).map((part) => [part, el("wbr", {})]);

/**
 * A command, with a button that copies it.
 * @param {string} purpose
 * @param {string} command
 */
function commandCard(purpose, command) {
  const text = el("pre", {}, command);
  const outcome = el("span.quiet", { role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      outcome.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP may not write to the clipboard.
      getSelection()?.selectAllChildren(text);
      outcome.textContent = "Selected; press the copy key";
    }
  };
  const button = el("button", { "aria-label": `Copy the command: ${purpose}`, onclick: copy }, "Copy");
  return el("div.card.command", {}, el("b", {}, purpose), text, outcome, button);
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {Content} content
 */
function section(title, hint, content) {
  return el("section", {}, el("h2", {}, title), hint && el("p.hint", {}, hint), content);
}

/**
 * A table whose first column names its rows. Each cell knows its heading, which a narrow window shows beside it.
 * @param {string} kind
 * @param {string[]} headings
 * @param {Content[][]} rows
 */
function table(kind, headings, rows) {
  return el("div.card.scroll", {}, el(`table.${kind}`, {},
    el("thead", {}, el("tr", {}, headings.map((h) => el("th", { scope: "col" }, h)))),
    el("tbody", {}, rows.map(([name, ...cells]) =>
      el("tr", {}, el("th", { scope: "row" }, name),
        cells.map((c, i) => el("td", { "data-heading": headings[i + 1] }, c)))))));
}

/**
 * Shows each field that differs. Of two texts, it stresses the words between their common start and end.
 * @param {string} before The heading of the older side.
 * @param {Difference[]} diff
 */
function differences(before, diff) {
  return diff.length > 0 && table("diff.stacks", ["Field", before, "Now"], diff.map(([path, was, now]) => {
    const [a, b] = [was.split(/\b/), now.split(/\b/)];
    const shorter = Math.min(a.length, b.length);
    let [start, end] = [0, 0];
    while (start < shorter && a[start] === b[start]) start++;
    while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
    /** @type {(tag: string, words: string[]) => Content} */
    const side = (tag, words) => !words[0] ? el("span.quiet", {}, "absent") :
      el(tag, {}, words.slice(0, start), el("b", {}, words.slice(start, words.length - end)),
        words.slice(words.length - end));
    return [code(path), side("del", a), side("ins", b)];
  }));
}

/**
 * Returns an element that page.html always holds.
 * @param {string} selector
 */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Reverses `pack` in html.go.
 * @param {number} index Pack 0 is the overview, and the rest are chunks of cases.
 * @returns {Promise<unknown>}
 */
function unpack(index) {
  const text = document.getElementsByTagName("data")[index].value;
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
