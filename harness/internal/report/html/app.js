// Which page is shown, the keyboard and the theme. This script runs last.

/**
 * Shows the case that the address names, or else the overview.
 * @param {Overview} run
 * @param {CaseList} list
 * @param {History["state"]} place Where the reader was, if they have been on this page before.
 */
async function route(run, list, place) {
  const wanted = addressed("case") + addressed("run");
  const page = await pageFor(run, list);
  if (wanted !== addressed("case") + addressed("run")) return; // The reader has moved on.
  const main = find("main");
  main.replaceChildren(el("div.page", {}, page));
  main.scrollTop = 0;
  list.markOpen();
  if (document.activeElement !== list.search) main.focus({ preventScroll: true });
  if (place) returnTo(place, list);
  else if (addressed("case")) main.scrollIntoView(); // In a narrow window, the case stands below the list.
  rememberPlace(list);
}

/**
 * @param {Overview} run
 * @param {CaseList} list
 * @returns {Promise<Content>}
 */
async function pageFor(run, list) {
  const id = addressed("case");
  if (!id) return overviewPage(run, list.narrow);
  const index = run.cases.findIndex((c) => c.id === id);
  if (index < 0) return missingCasePage(id);
  const chunk = /** @type {CaseView[]} */ (await unpack(1 + Math.floor(index / run.chunkSize)));
  return casePage(run, run.cases[index], chunk[index % run.chunkSize], Number(addressed("run")));
}

/**
 * Follows a change of the address. A link names only a case, so the filter that was set is carried over to it.
 * @param {Overview} run
 * @param {CaseList} list
 */
async function follow(run, list) {
  const place = history.state;
  const filter = addressedFilter();
  await list.setFilter(place || Object.values(filter).some(Boolean) ? filter : list.filter);
  return route(run, list, place);
}

/** @param {CaseList} list */
function listenToKeys(list) {
  const anywhere = new Map([
    ["/", () => list.search.select()], ["j", () => list.move(1)],
    ["k", () => list.move(-1)], ["o", () => location.assign("#")],
  ]);
  const inSearch = new Map([
    ["Enter", () => void list.drawn.then(() => list.focus(0))], ["Escape", () => find("main").focus()],
  ]);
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
  const list = new CaseList(run);
  const worst = statuses.find((status) => run.cases.some((c) => c.status === status));
  find("#headline").className = run.green ? "passed" : worst === "stale" ? worst : "failed";
  find("#seconds").append(`in ${run.seconds.toFixed(2)} s`);
  find("#theme").addEventListener("click", switchTheme);
  listenToKeys(list);
  trackPlace(list);
  window.addEventListener("hashchange", () => follow(run, list));
  await follow(run, list);
}

start();
