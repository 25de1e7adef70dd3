// One case: its findings, and where each id came from.
/* exported casePage, missingCasePage */

/**
 * @param {ListedCase} listed
 * @param {CaseView} view
 * @param {number} wantedRun The number of the run to show. Any other number shows the run that stands for the case.
 * @returns {Content}
 */
function casePage(listed, view, wantedRun) {
  const [first] = view.runs;
  const run = view.runs.find((r) => r.number === wantedRun) ?? first;
  return [
    el("h1.mono", {}, listed.id),
    el("p.facts", {},
      badge(listed.status, listed.status),
      first.summary && el(`strong.summary.${listed.status}`, {}, first.summary),
      view.models && badge(`models: ${view.models}`),
      listed.labels.map((label) => badge(label)),
      el("span.quiet.mono", {}, view.place)),
    view.description && el("p.quiet", {}, view.description),
    view.removed && el("p", {},
      "Removed ", code(view.removed.values.join(", ")), " from ", code(view.removed.from.join(", "))),
    view.repeat && repeats(view.repeat),
    view.runs.length > 1 && runLinks(listed.id, view.runs, run),
    view.error && el("pre.card.warning", {}, view.error),
    run.findings.map((f) => finding(f, f.waived ? "skipped" : "failed")),
    view.updated.map((f) => finding(f, "passed")),
    view.rerun && rerunCommand(view.rerun),
    run === first && view.table.length > 0 &&
      section("Facts by hop", "", table("hops", view.table[0], view.table.slice(1))),
    run.steps.length > 0 &&
      section("Sequence", "Open a step to read it whole. Select an id to go to its source.", sequence(run)),
    run.sources.length > 0 && section("Where each id came from", "", sourceTable(run.sources)),
    run === first && costs(view.boundaries),
  ];
}

/**
 * @param {string} id
 * @returns {Content}
 */
function missingCasePage(id) {
  return [
    el("h1", {}, "This report has no such case"),
    el("p.card.warning", { role: "alert" },
      "The link names ", code(id), ". The case may have been renamed, or left out of this run. ",
      "Search the list of cases, or go to ", el("a", { href: "#" }, "the overview"), "."),
  ];
}

/** @param {Repeat} repeat */
function repeats({ runs, passes, flaky, pass_k: chances, verdicts: seen = {} }) {
  return el("p.facts", {},
    el("strong", {}, `Passed ${passes} of ${runs} runs (${number(100 * passes / runs)}%).`),
    flaky && badge("flaky", "error"),
    chances.length > 0 && badge(`pass^${chances.length} ${number(chances[chances.length - 1] * 100)}%`),
    Object.entries(seen).map(([verdict, n]) => badge(`${verdict} × ${n}`)));
}

/**
 * Links to one run for each way in which a repeated case ended.
 * @param {string} id
 * @param {RunView[]} runs
 * @param {RunView} shown
 */
function runLinks(id, runs, shown) {
  return el("p.facts.runs", {}, "Read a run:", runs.map((run) =>
    el(`a.${run.status}`, { href: caseLink(id, run.number), "aria-current": String(run === shown) },
      `Run ${run.number}: ${[run.verdict, run.status].filter(Boolean).join(", ")}`)));
}

/** @param {string} command */
function rerunCommand(command) {
  const text = el("pre", {}, command);
  const outcome = el("span.quiet", { role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      outcome.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP may not write to the clipboard.
      getSelection()?.selectAllChildren(text);
      outcome.textContent = "Selected; press the copy key";
    }
  };
  const button = el("button", { "aria-label": "Copy the rerun command", onclick: copy }, "Copy");
  return el("div.card.rerun", {}, el("b", {}, "Rerun"), text, outcome, button);
}

/** @param {Source[]} sources */
function sourceTable(sources) {
  return table("sources.stacks", ["Id", "Used in", "Source"], sources.map((s) => [
    code(s.id),
    el("span.facts", {}, usesOf(s).map((step) => stepButton(step, s.id))),
    s.from < 0 ? originBadge(s) : stepButton(s.from, s.id),
  ]));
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
    f.diff.length > 0 && table("diff.stacks", ["Field", "Golden", "Now"],
      f.diff.map(([path, was, now]) =>
        [code(path), was ? el("del", {}, was) : absent(), now ? el("ins", {}, now) : absent()])),
    el("p.facts.quiet", {}, f.wanted && el("span", {}, "Wanted ", f.wanted), el("span.mono", {}, f.place),
      f.steps.map((i) => stepButton(i))));
}

const origins = new Map([
  ["knows", "listed under knows"],
  ["description", "the API's description"],
  ["minted", "minted by the agent"],
  ["unverified", "unverified: it may stand in a picture or a file"],
]);

/** @param {Source} source */
function originBadge(source) {
  return source.origin ? badge(origins.get(source.origin) ?? source.origin) : badge("no source", "failed");
}
