// The overview: the whole run on one screen.
/* exported overviewPage, selectionsOf */

/** @type {Status[]} Worst first. */
const statuses = ["failed", "stale", "error", "skipped", "passed"];

/**
 * @param {Overview} run
 * @param {Narrow} narrow
 * @returns {Content}
 */
function overviewPage(run, narrow) {
  const remarks = run.remarks.filter(([label]) => label !== "verdicts" && label !== "broken"); // those get tables
  return [
    el("h1", {}, run.headline),
    statusBar(run.cases),
    causeList(run, narrow),
    groups(run.groups),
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
    if (!all.has(key)) all.set(key, { name, cases: [] });
    all.get(key)?.cases.push(c);
  };
  for (const [i, cause] of run.causes.entries()) {
    for (const at of cause.cases) add(causeKey(i), cause.title, run.cases[at]);
    for (const [j, fault] of cause.further.entries()) {
      for (const at of fault.cases) add(causeKey(i, j), fault.title, run.cases[at]);
    }
  }
  for (const c of run.cases) {
    for (const rule of c.rules) add(ruleKey(rule), rule, c);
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

/** A run may have as many causes as cases, so the overview shows this many. */
const maxCauses = 20;

/**
 * Says who did what wrong, and in how many cases.
 * @param {Overview} run
 * @param {Narrow} narrow
 */
function causeList({ causes, cases }, narrow) {
  /** @type {(key: string, label: string) => Content} */
  const listButton = (key, label) => el("button.link", { onclick: () => narrow(key) }, label);
  const cards = causes.slice(0, maxCauses).map((cause, i) => {
    const example = cases[cause.cases[0]].id;
    return el(`article.card.finding.cause.${cause.status}`, {},
      el("h2", {}, cause.title, " in ", listButton(causeKey(i), plural(cause.cases.length, "case"))),
      el("p.facts", {},
        cause.examples && el("span.mono", {}, cause.examples),
        cause.rules.map((rule) => badge(rule, cause.status)),
        el("span", {}, "Example: ", el("a", { href: caseLink(example) }, example))),
      cause.further.length > 0 && el("ul", {}, cause.further.slice(0, maxCauses).map((fault, j) =>
        el("li", {}, "Also in ", listButton(causeKey(i, j), `${number(fault.cases.length)} of them`), ": ", fault.title))));
  });
  const omitted = causes.length - maxCauses;
  return [cards, omitted > 0 && el("p.quiet", {}, `The list of cases has ${plural(omitted, "further cause")}.`)];
}

/**
 * @param {Overview} run
 * @param {Narrow} narrow
 */
function verdictGrid({ cases, verdicts }, narrow) {
  const ids = Map.groupBy(cases.filter((c) => c.verdicts.length > 0), (c) => `${c.contract} ${c.path}`);
  const rows = [...ids.values()].map((row) => [
    [el("span.quiet", {}, row[0].contract, " "), code(row[0].path)],
    ...verdicts.map((verdict) => {
      const counts = row.flatMap((c) => c.verdicts).filter((v) => v.name === verdict);
      const runs = counts.reduce((sum, v) => sum + v.runs, 0);
      const status = counts.some((v) => v.failed) ? "failed" : "passed";
      return runs > 0 &&
        countButton(`${row[0].path}: ${verdict}`, runs, status, () => narrow(verdictKey(row[0], verdict)));
    }),
  ]);
  const hint = "What each receiver did when a required id was taken away. Every run of a repeated case counts.";
  return rows.length > 0 && section("Ids by verdict", hint, table("grid.stacks", ["Id", ...verdicts], rows));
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

/** @param {Overview["groups"]} all */
function groups(all) {
  const rows = all.map((g) =>
    [g.boundary, code(g.rule), g.rate, g.examples.map((id) => el("div", {}, el("a", { href: caseLink(id) }, id)))]);
  return rows.length > 0 && section("Failures by boundary", "Of the judged cases that have that boundary.",
    table("rules.stacks", ["Boundary", "Rule", "Failed", "Examples"], rows));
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
