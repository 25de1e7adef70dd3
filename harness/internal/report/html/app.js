// The list of cases, the address and the keyboard.

const pageSize = 200;
const run = await unpack(0);
const [main, search, list] = ["main", "#search", "#list"].map((selector) => document.querySelector(selector));
const indexes = new Map(run.cases.map((c, i) => [c.id, i]));
const worstFirst = run.cases.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status));
const filter = { status: "", group: null, limit: pageSize };
let matches = [];

const openID = () => new URLSearchParams(location.hash.slice(1)).get("case");

function refilter(change) {
  Object.assign(filter, { limit: pageSize }, change);
  const words = search.value.toLowerCase().split(/\s+/);
  matches = (filter.group?.cases ?? worstFirst).filter((c) => {
    const text = [c.id, c.verdict, ...c.rules, ...c.labels].join(" ").toLowerCase();
    return (!filter.status || c.status === filter.status) && words.every((word) => text.includes(word));
  });
  for (const button of document.querySelectorAll("#statuses button")) {
    button.ariaPressed = button.value === filter.status;
  }
  document.querySelector("#count").replaceChildren(`${number(matches.length)} shown `,
    filter.group ? el("button.link", { onclick: () => refilter({ group: null }) }, `${filter.group.name} ✕`) : "");
  drawList();
}

function narrow(name, cases) {
  search.value = "";
  refilter({ status: "", group: { name, cases } });
  list.querySelector("a").focus();
}

/** Draws the first matches only: a browser is slow with ten thousand links. */
function drawList() {
  const shown = matches.slice(0, filter.limit);
  const entry = (c, i) => [
    c.scenario && c.scenario !== shown[i - 1]?.scenario && el("h2", {}, c.scenario),
    el(`a.${c.status}`, { href: caseLink(c.id), title: c.id, "aria-label": `${c.id}, ${c.status}` },
      el("span", {}, c.scenario && c.id.startsWith(`${c.scenario}/`) ? c.id.slice(c.scenario.length + 1) : c.id),
      el("small", {}, c.verdict ?? c.rules[0])),
  ];
  const more = () => {
    refilter({ limit: filter.limit + pageSize });
    list.querySelectorAll("a")[shown.length].focus();
  };
  list.replaceChildren(el("div", {}, shown.map(entry),
    shown.length < matches.length && el("button", { onclick: more }, "Show more")));
  markOpen();
}

function markOpen() {
  const id = openID();
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.title === id ? "page" : null;
}

async function route() {
  const id = openID();
  const index = indexes.get(id);
  let page;
  if (index === undefined) {
    page = overviewPage(run, narrow);
  } else {
    const chunk = await unpack(1 + Math.floor(index / run.chunkSize));
    if (id !== openID()) return; // the reader has moved on
    page = casePage(run.cases[index], chunk[index % run.chunkSize]);
  }
  main.replaceChildren(el("div.page", {}, page));
  main.scrollTop = 0;
  markOpen();
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (document.activeElement !== search) main.focus();
}

function move(by) {
  const id = openID();
  const next = matches.findIndex((c) => c.id === id) + by;
  if (!matches[next]) return;
  if (next >= filter.limit) refilter({ limit: next + pageSize });
  location.hash = caseLink(matches[next].id);
}

const keys = new Map([["/", () => search.focus()], ["j", () => move(1)], ["k", () => move(-1)], ["o", () => (location.hash = "")]]);

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "Enter") list.querySelector("a")?.focus();
  } else if (keys.has(event.key)) {
    event.preventDefault();
    keys.get(event.key)();
  }
};

document.querySelector("#theme").onclick = () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

const byStatus = Map.groupBy(worstFirst, (c) => c.status);
document.querySelector("#statuses").append(...[["", run.cases], ...byStatus].map(([status, cases]) =>
  el("button", { value: status, onclick: () => refilter({ status }) }, `${status || "all"} ${number(cases.length)}`)));
document.querySelector("#headline").className = run.green ? "passed" : "failed";
document.querySelector("#notes").append(`in ${run.seconds.toFixed(2)} s`);
search.oninput = () => refilter({});
window.onhashchange = route;
refilter({});
await route();
