// The list of cases beside the page, with its search and filters.
/* exported CaseList */

/** A browser is slow with ten thousand links, so the list grows by this many at a time. */
const pageSize = 200;

/** The id of the case that the address names. */
const openID = () => new URLSearchParams(location.hash.slice(1)).get("case");

class CaseList {
  search = /** @type {HTMLInputElement} */ (find("#search"));
  #element = find("#list");
  #status = "";
  #limit = pageSize;
  /** @type {{name: string, cases: ListedCase[]} | null} */
  #group = null;
  /** @type {ListedCase[]} */
  #matches = [];
  #worstFirst;

  /** @param {ListedCase[]} cases */
  constructor(cases) {
    this.#worstFirst = cases.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status));
    /** @type {[string, ListedCase[]][]} */
    const choices = [["", cases], ...Map.groupBy(this.#worstFirst, (c) => c.status)];
    find("#statuses").append(...choices.map(([status, found]) =>
      el("button", { value: status, onclick: () => this.#filter(status, this.#group) },
        `${status || "all"} ${number(found.length)}`)));
    this.search.addEventListener("input", () => this.#filter(this.#status, this.#group));
    this.#filter("", null);
  }

  /** @type {Narrow} */
  narrow = (name, cases) => {
    this.search.value = "";
    this.#filter("", { name, cases });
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
    const id = openID();
    const next = this.#matches.findIndex((c) => c.id === id) + by;
    if (!this.#matches[next]) return;
    if (next >= this.#limit) this.#draw(next + pageSize);
    location.hash = caseLink(this.#matches[next].id);
  }

  markOpen() {
    const id = openID();
    for (const link of this.#element.querySelectorAll("a")) link.ariaCurrent = link.title === id ? "page" : null;
    this.#element.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string} status
   * @param {{name: string, cases: ListedCase[]} | null} group
   */
  #filter(status, group) {
    [this.#status, this.#group] = [status, group];
    const words = this.search.value.toLowerCase().split(/\s+/);
    this.#matches = (group?.cases ?? this.#worstFirst).filter((c) => {
      const text = [c.id, c.verdict, ...c.rules, ...c.labels].join(" ").toLowerCase();
      return (!status || c.status === status) && words.every((word) => text.includes(word));
    });
    for (const button of find("#statuses").querySelectorAll("button")) {
      button.ariaPressed = String(button.value === status);
    }
    find("#count").replaceChildren(`${number(this.#matches.length)} shown `,
      group ? el("button.link", { onclick: () => this.#filter(status, null) }, `${group.name} ✕`) : "");
    this.#draw(pageSize);
  }

  /** @param {number} limit */
  #draw(limit) {
    this.#limit = limit;
    const shown = this.#matches.slice(0, limit);
    const entries = shown.map((c, i) => [
      c.scenario && c.scenario !== shown[i - 1]?.scenario && el("h2", {}, c.scenario),
      el(`a.${c.status}`, { href: caseLink(c.id), title: c.id, "aria-label": `${c.id}, ${c.status}` },
        el("span", {}, c.id.startsWith(`${c.scenario}/`) ? c.id.slice(c.scenario.length + 1) : c.id),
        el("small", {}, c.scripted ? `${c.verdict} (scripted)` : c.verdict ?? c.rules[0])),
    ]);
    const more = () => {
      this.#draw(limit + pageSize);
      this.focus(limit);
    };
    const moreButton = limit < this.#matches.length && el("button", { onclick: more }, "Show more");
    this.#element.replaceChildren(el("div", {}, entries, moreButton));
    this.markOpen();
  }
}
