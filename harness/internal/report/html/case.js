// One case: its findings, and where each id came from.
/* exported casePage, missingCasePage */

/**
 * @param {Overview} overview
 * @param {ListedCase} listed
 * @param {CaseView} view
 * @param {number} wantedRun The number of the run to show. Any other number shows the run that stands for the case.
 * @returns {Content}
 */
function casePage(overview, listed, view, wantedRun) {
  const [first] = view.runs;
  const run = view.runs.find((r) => r.number === wantedRun) ?? first;
  const status = statusName(overview, run.status);
  const verdict = overview.verdicts.find(({ name }) => name === run.verdict);
  return [
    el("h1.mono", {}, listed.id),
    el("p.facts.outcome", {},
      badge(run.number ? `run ${run.number} ${status}` : status, run.status),
      run.summary !== status && run.summary !== view.baseline?.reason &&
        el(`strong.summary.${run.status}`, {}, run.summary),
      view.models && badge(`models: ${view.models}`),
      listed.labels.map((label) => badge(label)),
      el("span.quiet.mono", {}, view.place)),
    view.description && el("p.quiet", {}, view.description),
    view.removed && el("p", {},
      "Removed ", code(view.removed.values.join(", ")), " from ", code(view.removed.from.join(", "))),
    verdict && verdictMeaning(verdict),
    view.baseline && accepted(view.baseline),
    view.repeat && el(`div.card.finding.repeats.${listed.status}`, {},
      repeats(statusName(overview, listed.status), view.repeat),
      view.runs.length > 1 && runLinks(listed.id, view.runs, run)),
    view.error && el("pre.card.warning", {}, view.error),
    run.findings.map((f) => finding(f, toneOf(f, run), idsAtFault(f, run, view))),
    run === first && view.changes.map((f) => finding(f, "stale")),
    view.updated.map((f) => finding(f, "passed")),
    listed.status === "stale" && settling(overview.settle),
    view.rerun && commandCard("Rerun", view.rerun),
    view.learn && commandCard("Turn it into a test", view.learn),
    run === first && view.table.length > 0 && factsByHop(view.table),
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

/** @type {Partial<Record<Status, string>>} */
const marks = { passed: "✓", failed: "✕", known: "✕" };

/** @param {Accepted} entry */
function accepted({ reason, passes, runs, change }) {
  return el("div.card.finding.known", {},
    el("p", {}, el("b", {}, "In the baseline: "), reason),
    el("p.quiet", {}, `It was accepted with ${passes} of ${plural(runs, "run")} passing`,
      change && `; ${change}`, "."));
}

/**
 * Shows the draws behind a case's status.
 * @param {string} status
 * @param {Repeat} repeat
 * @returns {Content}
 */
function repeats(status, { runs, passes, flaky, pass_k: chances, verdicts: seen = {}, draws = [] }) {
  const ks = [...new Set([2, 5, chances.length])].filter((k) => k > 1 && k <= chances.length);
  return [
    el("p.facts", {},
      el("strong", {}, `Passed ${passes} of ${runs} runs (${percent(passes / runs)}).`),
      el("span", {}, `The case as a whole: ${status}.`),
      flaky && badge("flaky", "error"),
      Object.entries(seen).map(([verdict, n]) => badge(`${verdict} × ${n}`))),
    el("ol.facts.draws", { "aria-label": "Each run" }, draws.map((draw, i) => {
      const rules = draw.findings.filter((f) => !f.waived || f.known).map((f) => f.rule);
      const words = draw.verdict ?? ([...new Set(rules)].join(", ") || draw.status);
      return el(`li.badge.${draw.status}`, { title: [draw.status, ...new Set(rules)].join(", ") },
        `${i + 1} ${marks[draw.status] ?? "!"} ${words}`);
    })),
    ks.length > 0 && el("p.meaning", {}, ks.map((k) => [badge(`pass^${k} ${percent(chances[k - 1])}`), " "]),
      "pass^k is the chance that k runs in a row all pass, estimated from these runs."),
  ];
}

/** @param {string[][]} facts */
function factsByHop([headings, ...rows]) {
  const hint = "The task's facts at the start, and after each hop that changed one. A dash: the task lacks the fact. " +
    "Not given: the task holds it, but that role did not get it.";
  return section("Facts by hop", hint, table("hops.stacks", headings,
    rows.map((row) => row.map((cell) => el("code", {}, breakable(cell, /(?<=,)/))))));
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

/** @param {Source[]} sources */
function sourceTable(sources) {
  return table("sources.stacks", ["Id", "Used in", "Source"], sources.map((s) => [
    code(s.id),
    el("span.facts", {}, usesOf(s).map((step) => stepButton(step, [s.id]))),
    s.from < 0 ? originBadge(s) : stepButton(s.from, [s.id]),
  ]));
}

/**
 * @param {Finding} f
 * @param {RunView} run
 * @returns {Status}
 */
function toneOf(f, run) {
  if (run.status === "stale") return "stale";
  if (f.known) return "known";
  return f.waived ? "skipped" : "failed";
}

/**
 * Returns the ids that a finding is about: those that it names, or else those that its steps use.
 * @param {Finding} f
 * @param {RunView} run
 * @param {CaseView} view
 */
function idsAtFault(f, { sources }, { removed }) {
  const known = [...sources.map((s) => s.id), ...removed?.values ?? []];
  const named = [f.value, ...known.filter((id) => tokens([id]).test(f.message))].filter(Boolean);
  if (named.length > 0) return named;
  const used = sources.filter((s) => usesOf(s).some((step) => f.steps.includes(step)));
  const invented = used.filter((s) => s.from < 0 && !s.origin);
  return (invented.length > 0 ? invented : used).map((s) => s.id);
}

/**
 * @param {Finding} f
 * @param {Status} tone
 * @param {string[]} ids What to mark in its steps.
 */
function finding(f, tone, ids = []) {
  return el(`article.card.finding.${tone}`, {},
    el("p", {}, badge(f.rule, tone), " ", f.message),
    f.waived && !f.known && el("p", {}, el("b", {}, "Waived: "), f.waived),
    differences(["model-miss", "changed"].includes(f.rule) ? "Recorded" : "Golden", f.diff),
    el("p.facts.quiet", {}, f.wanted && el("span", {}, "Wanted ", f.wanted), el("span.mono", {}, f.place),
      f.steps.map((i) => stepButton(i, ids))));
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
