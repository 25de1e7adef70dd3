// The address holds the open case and the filter, so that a link, Back and a reload all keep them. The scroll
// positions and the open steps are kept in the browser's history.
/* exported addressed, addressedFilter, caseLink, putInAddress, rememberPlace, returnTo, trackPlace */

/** @param {string} key */
const addressed = (key) => new URLSearchParams(location.hash.slice(1)).get(key) ?? "";

/** @returns {Filter} */
const addressedFilter = () => ({ q: addressed("q"), status: addressed("status"), only: addressed("only") });

/**
 * @param {string} id
 * @param {number} run One run of a repeated case, or 0 for the run that stands for the case.
 */
const caseLink = (id, run = 0) => `#${new URLSearchParams(run ? { case: id, run: String(run) } : { case: id })}`;

/**
 * Writes a filter into the address.
 * @param {Filter} filter
 * @param {boolean} isStep Whether Back undoes it. That is so for a press, and not for each letter of a search.
 */
function putInAddress(filter, isStep) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(filter)) {
    if (value) address.set(key, value);
    else address.delete(key);
  }
  if (isStep && String(address) !== location.hash.slice(1)) history.pushState(history.state, "", `#${address}`);
  else history.replaceState(history.state, "", `#${address}`);
}

/** @param {CaseList} list */
function rememberPlace(list) {
  /** @type {Place} */
  const place = {
    window: window.scrollY, main: find("main").scrollTop, list: find("#list").scrollTop, listed: list.limit,
    openSteps: [...document.querySelectorAll("details[open]")].map((step) => step.id),
  };
  if (JSON.stringify(place) !== JSON.stringify(history.state)) history.replaceState(place, "");
}

/**
 * @param {Place} place
 * @param {CaseList} list
 */
function returnTo(place, list) {
  for (const id of place.openSteps) document.getElementById(id)?.setAttribute("open", "");
  if (place.listed > list.limit) list.draw(place.listed);
  find("#list").scrollTop = place.list;
  find("main").scrollTop = place.main;
  window.scrollTo(0, place.window);
}

/**
 * Remembers the place whenever it changes. Browsers limit how often the history may be written, so this waits for a
 * pause. It does not wait when the reader may be leaving the page, since a scroll is announced only at the next frame.
 * @param {CaseList} list
 */
function trackPlace(list) {
  history.scrollRestoration = "manual";
  let timer = 0;
  const cancel = () => clearTimeout(timer);
  const remember = () => {
    cancel();
    if (history.state) rememberPlace(list); // An entry has no state until its page is shown.
  };
  const postpone = () => {
    cancel();
    timer = setTimeout(remember, 150);
  };
  for (const type of ["scroll", "toggle"]) window.addEventListener(type, postpone, { capture: true });
  for (const type of ["click", "keydown", "beforeunload"]) window.addEventListener(type, remember, { capture: true });
  window.addEventListener("popstate", cancel); // The entry that the place belongs to is no longer the current one.
}
