// The list of cases beside the page, with its search and filters.
/* exported CaseList */

/** A browser is slow with ten thousand links, so the list grows by this many at a time. */
const pageSize = 200;

/**
 * @param {ListedCase} c
 * @param {string} status "flaky" counts as one, and every case has the empty status.
 */
const hasStatus = (c, status) => !status || c.status === status || status === "flaky" && Boolean(c.flaky);

class CaseList {
  search = /** @type {HTMLInputElement} */ (find("#search"));
  /** @type {Filter} */
  filter = { q: "", status: "", only: "" };
  /** How many of the matches have a link. It is 0 until the list is first drawn. */
  limit = 0;
  /** Resolves once the list shows the filter. The first search of a large run takes a moment. */
  drawn = Promise.resolve();
  #element = find("#list");
  /** @type {ListedCase[]} */
  #matches = [];
  #worstFirst;
  #run;
  #selections;
  #finder;

  /** @param {Overview} run */
  constructor(run) {
    this.#run = run;
    this.#selections = selectionsOf(run);
    this.#finder = new Search(run);
    this.#worstFirst = run.cases.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status));
    const choices = ["", ...statuses, "flaky"].map((status) => {
      const count = run.cases.filter((c) => hasStatus(c, status)).length;
      const onclick = () => this.setFilter({ ...this.filter, status }, true);
      const label = `${statusName(run, status) || "all"} ${number(count)}`;
      return count > 0 && el("button", { value: status, onclick }, label);
    });
    find("#statuses").append(...choices.filter((button) => button !== false));
    this.search.addEventListener("input", () => this.setFilter({ ...this.filter, q: this.search.value }));
  }

  /** @type {Narrow} */
  narrow = async (only) => {
    await this.setFilter({ q: "", status: "", only }, true);
    this.focus(0);
  };

  /** @param {number} index */
  focus(index) {
    this.#element.querySelectorAll("a")[index]?.focus();
  }

  /**
   * Opens the match that lies so many places from the open case.
   * @param {number} by
   */
  move(by) {
    const id = addressed("case");
    const next = this.#matches.findIndex((c) => c.id === id) + by;
    if (!this.#matches[next]) return;
    if (next >= this.limit) this.draw(next + pageSize);
    location.hash = caseLink(this.#matches[next].id);
  }

  markOpen() {
    const id = addressed("case");
    for (const link of this.#element.querySelectorAll("a")) link.ariaCurrent = link.title === id ? "page" : null;
    this.#element.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Filter} filter
   * @param {boolean} isStep Whether Back undoes it.
   */
  setFilter(filter, isStep = false) {
    putInAddress(filter, isStep);
    const { q, status, only } = filter;
    if (!this.limit || q !== this.filter.q || status !== this.filter.status || only !== this.filter.only) {
      this.filter = filter;
      this.search.value = q;
      this.drawn = this.#apply(filter);
    }
    return this.drawn;
  }

  /** @param {Filter} filter */
  async #apply(filter) {
    const { q, status, only } = filter;
    this.#element.ariaBusy = "true";
    find("#count").replaceChildren("Searching…");
    const isFound = q.trim() ? await this.#finder.matcher(q) : () => true;
    if (filter !== this.filter) return; // The reader has typed on.
    const selection = this.#selections.get(only);
    this.#matches = [...selection?.cases ?? this.#worstFirst].filter((c) => hasStatus(c, status) && isFound(c));
    for (const button of find("#statuses").querySelectorAll("button")) {
      button.ariaPressed = String(button.value === status);
    }
    const widen = () => this.setFilter({ ...filter, only: "" }, true);
    find("#count").replaceChildren(`${number(this.#matches.length)} shown `,
      selection ? el("button.link", { onclick: widen }, `${selection.name} ✕`) : "");
    this.draw(pageSize);
    this.#element.ariaBusy = "false";
  }

  /** @param {number} limit */
  draw(limit) {
    this.limit = limit;
    const shown = this.#matches.slice(0, limit);
    /** @param {ListedCase} c */
    const labelOf = (c) => `${c.id}, ${statusName(this.#run, c.status)}`;
    const entries = shown.map((c, i) => [
      c.scenario && c.scenario !== shown[i - 1]?.scenario && el("h2", {}, c.scenario),
      el(`a.${c.status}`, { href: caseLink(c.id), title: c.id, "aria-label": labelOf(c) },
        el("span", {}, c.id.startsWith(`${c.scenario}/`) ? c.id.slice(c.scenario.length + 1) : c.id),
        el("small", {}, c.scripted ? `${c.verdict} (scripted)` : c.verdict ?? c.rules[0]),
        ["stale", "known"].includes(c.status) && el("small.marked", {}, c.status),
        el(c.flaky ? "small.marked.flaky" : "small", {},
          c.flaky && "flaky ", Boolean(c.runs) && `${c.passes}/${c.runs}`)),
    ]);
    const more = () => {
      this.draw(limit + pageSize);
      this.focus(limit);
    };
    const moreButton = limit < this.#matches.length && el("button", { onclick: more }, "Show more");
    this.#element.replaceChildren(el("div", {}, entries, moreButton));
    this.markOpen();
  }
}
