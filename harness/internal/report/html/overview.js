// The overview: the whole run on one screen.
/* exported overviewPage */

/** @type {Status[]} Worst first. */
const statuses = ["failed", "error", "skipped", "passed"];
const verdicts = ["asked", "rejected", "recovered", "invented", "guessed", "acted", "crashed", "stalled"];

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
    remarks.length > 0 &&
      el("div.card.warning", {}, remarks.map(([label, text]) => el("p", {}, el("b", {}, label), " ", text))),
    verdictGrid(run.cases, narrow),
    groups(run.groups),
    brokenRules(run.cases, narrow),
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

/**
 * A count of cases, which lists them when it is pressed.
 * @param {string} name
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function countButton(name, cases, narrow) {
  if (!cases.length) return el("span.quiet", {}, "·");
  const status = cases.every((c) => c.status === "passed") ? "passed" : "failed";
  return el(`button.cell.${status}`,
    { "aria-label": `${name}, ${cases.length}, ${status}`, onclick: () => narrow(name, cases) },
    number(cases.length));
}

/**
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function verdictGrid(cases, narrow) {
  const ids = Map.groupBy(cases.filter((c) => c.verdict), (c) => `${c.contract} ${c.path}`);
  const rows = [...ids.values()].map((row) => [
    [el("span.quiet", {}, row[0].contract, " "), code(row[0].path)],
    ...verdicts.map((verdict) =>
      countButton(`${row[0].path}: ${verdict}`, row.filter((c) => c.verdict === verdict), narrow)),
  ]);
  return rows.length > 0 && section("Ids by verdict", "What each receiver did when a required id was taken away.",
    table("grid", ["Id", ...verdicts], rows));
}

/**
 * @param {ListedCase[]} cases
 * @param {Narrow} narrow
 */
function brokenRules(cases, narrow) {
  const broken = Map.groupBy(cases.flatMap((c) => c.rules.map((rule) => ({ rule, c }))), ({ rule }) => rule);
  const rows = [...broken].sort((a, b) => b[1].length - a[1].length).map(([rule, pairs]) => {
    const found = pairs.map(({ c }) => c);
    return [code(rule), countButton(rule, found, narrow), el("a", { href: caseLink(found[0].id) }, found[0].id)];
  });
  return rows.length > 0 && section("Broken rules", "", table("rules", ["Rule", "Cases", "First in"], rows));
}

/** @param {Overview["groups"]} all */
function groups(all) {
  const rows = all.map((g) =>
    [g.boundary, code(g.rule), g.rate, g.examples.map((id) => el("div", {}, el("a", { href: caseLink(id) }, id)))]);
  return rows.length > 0 && section("Failures by boundary", "Of the judged cases that have that boundary.",
    table("rules", ["Boundary", "Rule", "Failed", "Examples"], rows));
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
