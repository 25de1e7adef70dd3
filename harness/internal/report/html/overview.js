// The overview: the whole run on one screen.
/* exported overviewPage, selectionsOf, settling, statusName, verdictMeaning */

/** @type {Status[]} Worst first. */
const statuses = ["failed", "stale", "error", "skipped", "known", "passed"];

/**
 * @param {Overview} run
 * @param {string} status
 */
const statusName = (run, status) => status === "error" ? run.errored : status;

/**
 * @param {Overview} run
 * @param {Narrow} narrow
 * @returns {Content}
 */
function overviewPage(run, narrow) {
  const boundaries = failingBoundaries(run);
  const changes = run.causes.filter((cause) => cause.status === "stale");
  const shownElsewhere = ["verdicts", "broken", "flaky", run.cases.some((c) => c.runs) && "draws"];
  const remarks = run.remarks.filter(([label, text]) =>
    !shownElsewhere.includes(label) && !run.causes.some((cause) => text.endsWith(cause.title)));
  return [
    el("h1", {}, run.headline),
    statusBar(run.cases),
    worstBoundary(boundaries[0], narrow),
    causeList(run, run.causes.filter((cause) => cause.status !== "stale"), narrow),
    changes.length > 0 && [causeList(run, changes, narrow), settling(run.settle)],
    knownCases(run.cases, narrow),
    boundaryTable(boundaries, narrow),
    draws(run.cases.filter((c) => c.status !== "stale"), narrow),
    remarks.length > 0 &&
      el("div.card.warning", {}, remarks.map(([label, text]) => el("p", {}, el("b", {}, label), " ", text))),
    brokenRules(run.cases, narrow),
    verdictGrid(run, narrow),
    waivers(run.waivers),
    costs(run.boundaries),
  ];
}

/** @param {ListedCase[]} cases */
function statusBar(cases) {
  const groups = Map.groupBy(cases, (c) => c.status);
  return el("div.bar", { "aria-hidden": "true" }, statuses.map((status) => {
    const group = groups.get(status);
    return group && el(`span.${status}`, { "--share": group.length });
  }));
}

// The keys of the selections. They stand in the address.
/** @param {number[]} places The number of a cause, and then that of a further fault among its cases. */
const causeKey = (...places) => `cause ${places.map((i) => i + 1).join(".")}`;
/** @param {string} rule */
const ruleKey = (rule) => `rule ${rule}`;
/** @param {string} boundary */
const boundaryKey = (boundary, rule = "") => `boundary ${boundary} ${rule}`.trim();
/**
 * @param {ListedCase} c
 * @param {string} verdict
 */
const verdictKey = (c, verdict) => `verdict ${verdict} ${c.contract ?? ""} ${c.path}`;

/**
 * Returns the cases behind each count of the overview, by key.
 * @param {Overview} run
 */
function selectionsOf(run) {
  /** @type {Map<string, CaseSelection>} */
  const all = new Map();
  /** @type {(key: string, name: string, c: ListedCase) => void} */
  const add = (key, name, c) => {
    if (!all.has(key)) all.set(key, { name, cases: new Set() });
    all.get(key)?.cases.add(c);
  };
  for (const [i, cause] of run.causes.entries()) {
    for (const at of cause.cases) add(causeKey(i), cause.title, run.cases[at]);
    for (const [j, fault] of cause.further.entries()) {
      for (const at of fault.cases) add(causeKey(i, j), fault.title, run.cases[at]);
    }
  }
  for (const c of run.cases) {
    for (const rule of c.rules) add(ruleKey(rule), rule, c);
    for (const [boundary, rule] of c.faults) {
      add(boundaryKey(boundary), boundary, c);
      add(boundaryKey(boundary, rule), `${boundary}: ${rule}`, c);
    }
    if (c.reason) add(`known ${c.reason}`, `known: ${c.reason}`, c);
    if (c.flaky) add("flaky", "flaky", c);
    for (const { name } of c.verdicts) add(verdictKey(c, name), `${c.path}: ${name}`, c);
  }
  return all;
}

/**
 * A count, which lists its cases when it is pressed.
 * @param {string} name
 * @param {number} count
 * @param {Status} status
 * @param {() => void} onclick
 */
function countButton(name, count, status, onclick) {
  return el(`button.cell.${status}`, { "aria-label": `${name}, ${count}, ${status}`, onclick }, number(count));
}

/**
 * @param {Narrow} narrow
 * @param {string} key
 * @param {string} label
 */
const listButton = (narrow, key, label) => el("button.link", { onclick: () => narrow(key) }, label);

/** A run may have as many causes as cases, so the overview shows this many. */
const maxCauses = 20;

/**
 * Says who did what wrong, or what has changed, and in how many cases.
 * @param {Overview} run
 * @param {Cause[]} causes Some of the run's.
 * @param {Narrow} narrow
 */
function causeList(run, causes, narrow) {
  const cards = causes.slice(0, maxCauses).map((cause) => {
    const i = run.causes.indexOf(cause);
    const example = run.cases[cause.cases[0]].id;
    return el(`article.card.finding.cause.${cause.status}`, {},
      el("h2", {}, cause.status === "stale" && "stale: ", cause.title, " in ",
        listButton(narrow, causeKey(i), plural(cause.cases.length, "case"))),
      el("p.facts", {},
        cause.examples && el("span.mono", {}, cause.examples),
        cause.rules.map((rule) => badge(rule, cause.status)),
        el("span", {}, "Example: ", el("a", { href: caseLink(example) }, example))),
      differences("Recorded", cause.diff),
      cause.further.length > 0 && el("ul", {}, cause.further.slice(0, maxCauses).map((fault, j) =>
        el("li", {}, "Also in ", listButton(narrow, causeKey(i, j), `${number(fault.cases.length)} of them`), ": ",
          fault.title))));
  });
  const omitted = causes.length - maxCauses;
  return [cards, omitted > 0 && el("p.quiet", {}, `The list of cases has ${plural(omitted, "further cause")}.`)];
}

/**
 * Says what it means to be stale, and what to do about it.
 * @param {string} command
 */
function settling(command) {
  return [
    el("p.meaning", {}, "A stale case broke no rule, but it has not passed: its recording answers another request. ",
      "This command asks the model about the requests that changed."),
    commandCard("Settle", command),
  ];
}

/**
 * Lists the cases that the baseline accepts, by their reason.
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function knownCases(cases, narrow) {
  return [...Map.groupBy(cases.filter((c) => c.reason), (c) => c.reason)].map(([reason, known]) =>
    el("article.card.finding.cause.known", {},
      el("h2", {}, listButton(narrow, `known ${reason}`, plural(known.length, "known case")), ": ", reason),
      el("p.meaning", {},
        "A known case fails only as the baseline accepts, so the run stays green until it gets worse."),
      caseRates(known)));
}

/** How many cases a card names. Its count lists them all. */
const maxNamed = 5;

/** @param {ListedCase[]} cases */
function caseRates(cases) {
  return el("ul", {}, cases.slice(0, maxNamed).map((c) =>
    el("li", {}, el("a", { href: caseLink(c.id) }, c.id), `: passed ${c.passes} of ${c.runs ?? 1}`)),
  cases.length > maxNamed && el("li", {}, `and ${number(cases.length - maxNamed)} more`));
}

/**
 * @param {Overview} run
 * @param {Narrow} narrow
 */
function verdictGrid({ cases, verdicts }, narrow) {
  const columns = verdicts.toSorted((a, b) => Number(b.passes) - Number(a.passes));
  const names = columns.map(({ name }) => name);
  const ids = Map.groupBy(cases.filter((c) => c.verdicts.length > 0), (c) => `${c.contract} ${c.path}`);
  const rows = [...ids.values()].map((row) => [
    [el("span.quiet", {}, row[0].contract, " "), code(row[0].path)],
    ...names.map((verdict) => {
      const counts = row.flatMap((c) => c.verdicts).filter((v) => v.name === verdict);
      const runs = counts.reduce((sum, v) => sum + v.runs, 0);
      const atFault = row.filter((c) => c.verdicts.some((v) => v.name === verdict && v.failed));
      const status = statuses.find((worst) => atFault.some((c) => c.status === worst)) ?? "passed";
      return runs > 0 &&
        countButton(`${row[0].path}: ${verdict}`, runs, status, () => narrow(verdictKey(row[0], verdict)));
    }),
  ]);
  const hint = "What each receiver did when a required id was taken away. Every run of a repeated case counts.";
  const seen = new Set(cases.flatMap((c) => c.verdicts.map((v) => v.name)));
  return rows.length > 0 && section("Ids by verdict", hint, [
    table("grid.stacks", ["Id", ...names], rows),
    columns.filter(({ name }) => seen.has(name)).map(verdictMeaning),
    el("details", { id: "other-verdicts" }, el("summary.link", {}, "The other verdicts"),
      columns.filter(({ name }) => !seen.has(name)).map(verdictMeaning)),
  ]);
}

/** @param {Verdict} verdict */
function verdictMeaning({ name, doc, passes }) {
  return el("p.meaning", {}, badge(name, passes ? "passed" : "failed"), " ", prose(doc));
}

/**
 * Says how many draws stand behind the run's statuses, and which cases they disagree on.
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function draws(cases, narrow) {
  if (!cases.some((c) => c.runs)) return false;
  const sizes = [...Map.groupBy(cases, (c) => c.runs ?? 1)].sort(([a], [b]) => b - a);
  const ran = sizes.map(([runs, found]) => `${plural(found.length, "case")} ran ${plural(runs, "time")}`);
  const flaky = cases.filter((c) => c.flaky);
  const count = listButton(narrow, "flaky", plural(flaky.length, "case"));
  return el(`article.card.finding.cause.draws.${flaky.length > 0 ? "error" : "passed"}`, {},
    el("h2", {}, flaky.length > 0 ? ["Flaky in ", count] : "No case is flaky"),
    el("p.quiet", {}, ran.join(", "), ". A flaky case passed in some of its runs, and failed in others."),
    flaky.length > 0 && caseRates(flaky));
}

/**
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function brokenRules(cases, narrow) {
  const broken = Map.groupBy(cases.flatMap((c) => c.rules.map((rule) => ({ rule, c }))), ({ rule }) => rule);
  const rows = [...broken].sort((a, b) => b[1].length - a[1].length).map(([rule, pairs]) => {
    const first = pairs[0].c.id;
    const count = countButton(rule, pairs.length, "failed", () => narrow(ruleKey(rule)));
    return [code(rule), count, el("a", { href: caseLink(first) }, first)];
  });
  return rows.length > 0 && section("Broken rules", "", table("rules.stacks", ["Rule", "Cases", "First in"], rows));
}

/**
 * Sums up an audit's groups by boundary, with the one that fails most first. A case that breaks two rules counts once.
 * @param {Overview} run
 */
function failingBoundaries({ cases, groups }) {
  const failing = Map.groupBy(cases.flatMap((c) => [...new Set(c.faults.map(([name]) => name))]), (name) => name);
  return [...Map.groupBy(groups, (g) => g.boundary)]
    .map(([name, rules]) => ({ name, rules, failed: failing.get(name)?.length ?? 0, of: rules[0].of }))
    .sort((a, b) => b.failed - a.failed);
}

/** @typedef {ReturnType<typeof failingBoundaries>[number]} FailingBoundary */

/**
 * @param {FailingBoundary} boundary
 * @param {Narrow} narrow
 */
const ruleCounts = ({ name, rules }, narrow) => el("span.facts", {},
  rules.map(({ rule, failed }) => listButton(narrow, boundaryKey(name, rule), `${rule} × ${number(failed)}`)));

/**
 * @param {FailingBoundary | undefined} worst
 * @param {Narrow} narrow
 */
function worstBoundary(worst, narrow) {
  return worst && el("article.card.finding.cause.failed", {},
    el("h2", {}, `${worst.name} fails most: in `,
      listButton(narrow, boundaryKey(worst.name), plural(worst.failed, "case")),
      ` of ${number(worst.of)} (${percent(worst.failed / worst.of)})`),
    el("p", {}, ruleCounts(worst, narrow)));
}

/**
 * @param {FailingBoundary[]} boundaries
 * @param {Narrow} narrow
 */
function boundaryTable(boundaries, narrow) {
  const rows = boundaries.map((b) => [
    b.name, countButton(b.name, b.failed, "failed", () => narrow(boundaryKey(b.name))),
    `${number(b.of)} (${percent(b.failed / b.of)})`, ruleCounts(b, narrow),
  ]);
  const hint = "A boundary is a place where work passes to an agent. A rate is over the judged cases that have it.";
  return rows.length > 0 &&
    section("Failures by boundary", hint, table("boundaries.stacks", ["Boundary", "Failed", "Of", "Rules"], rows));
}

/** @param {Overview["waivers"]} all */
function waivers(all) {
  return all.length > 0 && section("Waivers", "These findings failed nothing.",
    table("waivers", ["Rule", "Reason", "Findings"],
    all.map((w) => [code(w.rule), w.reason, el("a", { href: caseLink(w.first) }, number(w.count))])));
}

/** @param {Boundary[]} boundaries */
function costs(boundaries) {
  const largest = Math.max(1, ...boundaries.map((b) => b.bytes / b.deliveries));
  const rows = boundaries.map((b) => {
    /** @param {number} total */
    const mean = (total) => number(total / b.deliveries);
    return [
      b.name, number(b.deliveries),
      el("span.meter", { "--share": b.bytes / b.deliveries / largest }, mean(b.bytes)),
      b.input_tokens ? (b.estimated ? "≈ " : "") + mean(b.input_tokens) : "–",
      mean(b.model_calls), mean(b.calls - (b.tool_calls ?? 0)), mean(b.tool_calls ?? 0),
      `${mean(b.first_output_seconds * 1000)} ms`,
    ];
  });
  const headings =
    ["Boundary", "Deliveries", "Bytes", "Input tokens", "Model calls", "API calls", "Tool calls", "First output"];
  return rows.length > 0 && section("Cost by boundary", "The mean of one delivery.",
    table("costs.stacks", headings, rows));
}
