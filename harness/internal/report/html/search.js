// The search. It finds a case by anything that the list or the case's own page shows.
/* exported Search */

class Search {
  #run;
  /** @type {Promise<Map<ListedCase, string>> | undefined} */
  #texts;

  /** @param {Overview} run */
  constructor(run) {
    this.#run = run;
  }

  /**
   * Returns a test for the cases that hold every word of a query. A name such as "Refunds Agent" counts as one word.
   * @param {string} query
   * @returns {Promise<(c: ListedCase) => boolean>}
   */
  async matcher(query) {
    const phrase = query.trim().toLowerCase();
    /** @param {ListedCase} c */
    const hasParty = (c) => c.parties.some((name) => name.toLowerCase().includes(phrase));
    if (phrase.includes(" ") && this.#run.cases.some(hasParty)) return hasParty;
    const texts = await (this.#texts ??= this.#readAll());
    const words = phrase.split(/\s+/);
    return (c) => words.every((word) => texts.get(c)?.includes(word));
  }

  /** Unpacks every case, which the page otherwise does only for the one that is open. */
  async #readAll() {
    const { cases, chunkSize } = this.#run;
    const texts = new Map();
    for (let first = 0; first < cases.length; first += chunkSize) {
      const chunk = /** @type {CaseView[]} */ (await unpack(1 + first / chunkSize));
      for (const [i, view] of chunk.entries()) texts.set(cases[first + i], wordsOf(cases[first + i], view));
    }
    return texts;
  }
}

/**
 * Returns each word of a case once, since its transcripts repeat one another.
 * @param {ListedCase} c
 * @param {CaseView} view
 */
function wordsOf(c, view) {
  const shown = [
    c.id, c.labels, c.parties, c.verdicts.map((v) => v.name), c.flaky ? "flaky" : "",
    view.description, view.error, view.baseline?.reason, view.removed?.values, view.table,
    view.runs.map(({ findings, steps }) => [
      findings.map((f) => [f.rule, f.message, f.value, f.diff]),
      steps.map((s) => [[...s.from, s.to].map((actor) => actor.name), s.parts.map(([, text]) => text)]),
    ]),
  ];
  return [...new Set(shown.flat(6).join(" ").toLowerCase().split(/\s+/))].join(" ");
}
