// The list of cases beside the page, with its search and filters.
/* exported CaseList */

/** A browser is slow with ten thousand links, so the list grows by this many at a time. */
const pageSize = 200;

class CaseList {
  search = /** @type {HTMLInputElement} */ (find("#search"));
  /** @type {Filter} */
  filter = { q: "", status: "", only: "" };
  /** How many of the matches have a link. It is 0 until the list is first drawn. */
  limit = 0;
  #element = find("#list");
  /** @type {ListedCase[]} */
  #matches = [];
  #worstFirst;
  #selections;
  #blamedAgents;

  /**
   * @param {ListedCase[]} cases
   * @param {Map<string, CaseSelection>} selections
   */
  constructor(cases, selections) {
    this.#selections = selections;
    this.#blamedAgents = new Set(cases.flatMap((c) => c.blamed).filter(Boolean).map((name) => name.toLowerCase()));
    this.#worstFirst = cases.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status));
    /** @type {[string, ListedCase[]][]} */
    const choices = [["", cases], ...Map.groupBy(this.#worstFirst, (c) => c.status)];
    find("#statuses").append(...choices.map(([status, found]) =>
      el("button", { value: status, onclick: () => this.setFilter({ ...this.filter, status }) },
        `${status || "all"} ${number(found.length)}`)));
    this.search.addEventListener("input", () => this.setFilter({ ...this.filter, q: this.search.value }));
  }

  /** @type {Narrow} */
  narrow = (only) => {
    this.setFilter({ q: "", status: "", only });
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

  /** @param {Filter} filter */
  setFilter(filter) {
    putInAddress(filter);
    const { q, status, only } = filter;
    if (this.limit && q === this.filter.q && status === this.filter.status && only === this.filter.only) return;
    this.filter = filter;
    this.search.value = q;
    const selection = this.#selections.get(only);
    const words = q.toLowerCase().split(/\s+/);
    // The name of an agent that is at fault finds its faults, and not every case that mentions it.
    const agents = words.filter((word) => this.#blamedAgents.has(word));
    this.#matches = (selection?.cases ?? this.#worstFirst).filter((c) => {
      const verdictNames = c.verdicts.map((v) => v.name);
      const text = [c.id, ...verdictNames, ...c.rules, ...c.labels, ...c.words].join(" ").toLowerCase();
      return (!status || c.status === status) && words.every((word) => text.includes(word)) &&
        agents.every((agent) => c.blamed.some((name) => name.toLowerCase() === agent));
    });
    for (const button of find("#statuses").querySelectorAll("button")) {
      button.ariaPressed = String(button.value === status);
    }
    const widen = () => this.setFilter({ ...filter, only: "" });
    find("#count").replaceChildren(`${number(this.#matches.length)} shown `,
      agents.length > 0 ? `with ${agents.join(" and ")} at fault ` : "",
      selection ? el("button.link", { onclick: widen }, `${selection.name} ✕`) : "");
    this.draw(pageSize);
  }

  /** @param {number} limit */
  draw(limit) {
    this.limit = limit;
    const shown = this.#matches.slice(0, limit);
    const entries = shown.map((c, i) => [
      c.scenario && c.scenario !== shown[i - 1]?.scenario && el("h2", {}, c.scenario),
      el(`a.${c.status}`, { href: caseLink(c.id), title: c.id, "aria-label": `${c.id}, ${c.status}` },
        el("span", {}, c.id.startsWith(`${c.scenario}/`) ? c.id.slice(c.scenario.length + 1) : c.id),
        el("small", {}, c.scripted ? `${c.verdict} (scripted)` : c.verdict ?? c.rules[0])),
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
