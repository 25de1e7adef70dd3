// Building blocks. The page is made with `el` alone, so a string can only ever become text.

/** Makes an element from "tag.class.class", attributes and children. Children that are empty are left out. */
function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

const badge = (text, tone = "") => el(`span.badge.${tone}`, {}, text);
const code = (text) => el("code", {}, text);
const caseLink = (id) => `#case=${encodeURIComponent(id)}`;
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: 1 });

function section(title, hint, ...content) {
  return el("section", {}, el("h2", {}, title), hint && el("p.hint", {}, hint), content);
}

/** A table whose first column names its rows. */
function table(kind, headings, rows) {
  const row = ([name, ...cells]) => el("tr", {}, el("th", { scope: "row" }, name), cells.map((c) => el("td", {}, c)));
  return el("div.card.scroll", {}, el(`table.${kind}`, {},
    el("thead", {}, el("tr", {}, headings.map((h) => el("th", { scope: "col" }, h)))),
    el("tbody", {}, rows.map(row))));
}

/** Reverses `pack` in html.go. Pack 0 is the overview, and the rest are chunks of cases. */
function unpack(index) {
  const text = document.querySelectorAll("body > data")[index].value;
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

