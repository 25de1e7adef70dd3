// The address, the keyboard and the theme. This script runs last.

/**
 * Shows the case that the address names, or else the overview.
 * @param {Overview} run
 * @param {CaseList} list
 */
async function route(run, list) {
  const id = openID();
  const index = run.cases.findIndex((c) => c.id === id);
  let page;
  if (index < 0) {
    page = overviewPage(run, list.narrow);
  } else {
    const chunk = /** @type {CaseView[]} */ (await unpack(1 + Math.floor(index / run.chunkSize)));
    if (id !== openID()) return; // the reader has moved on
    page = casePage(run.cases[index], chunk[index % run.chunkSize]);
  }
  const main = find("main");
  main.replaceChildren(el("div.page", {}, page));
  main.scrollTop = 0;
  list.markOpen();
  if (document.activeElement !== list.search) main.focus();
}

/** @param {CaseList} list */
function listenToKeys(list) {
  const anywhere = new Map([
    ["/", () => list.search.select()], ["j", () => list.move(1)],
    ["k", () => list.move(-1)], ["o", () => location.assign("#")],
  ]);
  const inSearch = new Map([["Enter", () => list.focus(0)], ["Escape", () => find("main").focus()]]);
  document.addEventListener("keydown", (event) => {
    const action = (event.target === list.search ? inSearch : anywhere).get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

function switchTheme() {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

async function start() {
  const run = /** @type {Overview} */ (await unpack(0));
  const list = new CaseList(run.cases);
  find("#headline").className = run.green ? "passed" : "failed";
  find("#seconds").append(`in ${run.seconds.toFixed(2)} s`);
  find("#theme").addEventListener("click", switchTheme);
  listenToKeys(list);
  window.addEventListener("hashchange", () => route(run, list));
  await route(run, list);
}

start();
