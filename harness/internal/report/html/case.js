// One case: its findings, and where each id came from.
/* exported casePage */

/**
 * @param {ListedCase} listed
 * @param {CaseView} view
 * @returns {Content}
 */
function casePage(listed, view) {
  return [
    el("h1.mono", {}, listed.id),
    el("p.facts", {},
      badge(listed.status, listed.status),
      view.summary && el(`strong.summary.${listed.status}`, {}, view.summary),
      view.models && badge(`models: ${view.models}`),
      listed.labels.map((label) => badge(label)),
      el("span.quiet.mono", {}, view.place)),
    view.description && el("p.quiet", {}, view.description),
    view.removed && el("p", {},
      "Removed ", code(view.removed.values.join(", ")), " from ", code(view.removed.from.join(", "))),
    view.repeat && repeats(view.repeat),
    view.error && el("pre.card.warning", {}, view.error),
    view.findings.map((f) => finding(f, f.waived ? "skipped" : "failed")),
    view.updated.map((f) => finding(f, "passed")),
    view.table.length > 0 && section("Facts by hop", "", table("hops", view.table[0], view.table.slice(1))),
    view.steps.length > 0 &&
      section("Sequence", "Open a step to read it whole. Select an id to go to its source.", sequence(view)),
    view.sources.length > 0 && section("Where each id came from", "", table("sources", ["Id", "First used", "Source"],
      view.sources.map((s) =>
        [code(s.id), stepButton(s.used, s.id), s.from < 0 ? originBadge(s) : stepButton(s.from, s.id)]))),
    costs(view.boundaries),
    view.rerun && section("Rerun", "", el("pre.card.rerun", {}, view.rerun)),
  ];
}

/** @param {Repeat} repeat */
function repeats({ runs, passes, flaky, pass_k: chances, verdicts: seen = {} }) {
  return el("p.facts", {}, `Passed ${passes} of ${runs} runs.`, flaky && badge("flaky", "error"),
    chances.length > 0 && badge(`pass^${chances.length} ${number(chances[chances.length - 1] * 100)}%`),
    Object.entries(seen).map(([verdict, n]) => badge(`${verdict} × ${n}`)));
}

/**
 * @param {Finding} f
 * @param {Status} tone
 */
function finding(f, tone) {
  const absent = () => el("span.quiet", {}, "absent");
  return el(`article.card.finding.${tone}`, {},
    el("p", {}, badge(f.rule, tone), " ", f.message),
    f.waived && el("p", {}, el("b", {}, "Waived: "), f.waived),
    f.diff.length > 0 && table("diff", ["Field", "Golden", "Now"],
      f.diff.map(([path, was, now]) =>
        [code(path), was ? el("del", {}, was) : absent(), now ? el("ins", {}, now) : absent()])),
    el("p.facts.quiet", {}, f.wanted && el("span", {}, "Wanted ", f.wanted), el("span.mono", {}, f.place),
      f.steps.map((i) => stepButton(i))));
}

const origins = new Map([
  ["knows", "listed under knows"],
  ["description", "the API's description"],
  ["minted", "minted by the agent"],
]);

/** @param {Source} source */
function originBadge(source) {
  return source.origin ? badge(origins.get(source.origin) ?? source.origin) : badge("no source", "failed");
}
