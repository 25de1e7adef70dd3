// The overview: the whole run on one screen.

const statuses = ["failed", "error", "skipped", "passed"];
const verdicts = ["asked", "rejected", "recovered", "invented", "guessed", "acted", "crashed", "stalled"];

/** `narrow(name, cases)` limits the list to some cases. */
function overviewPage(run, narrow) {
  return [
    el("h1", {}, run.headline),
    statusBar(run.cases),
    run.remarks.filter(([label]) => label !== "verdicts").map(([label, text]) => el("p.card.warning", {}, `${label}: ${text}`)),
    verdictGrid(run.cases, narrow),
    brokenRules(run.cases, narrow),
    waivers(run.waivers),
    costs(run.boundaries),
  ];
}

function statusBar(cases) {
  const groups = Map.groupBy(cases, (c) => c.status);
  return el("div.bar", { "aria-hidden": true }, statuses.filter((s) => groups.has(s))
    .map((s) => el(`span.${s}`, { "--share": groups.get(s).length })));
}

function verdictGrid(cases, narrow) {
  const ids = Map.groupBy(cases.filter((c) => c.verdict), (c) => `${c.contract} ${c.path}`);
  const cell = (row, verdict) => {
    const found = row.filter((c) => c.verdict === verdict);
    if (!found.length) return el("span.none", {}, "·");
    const name = `${row[0].path}: ${verdict}`;
    const status = found.every((c) => c.status === "passed") ? "passed" : "failed";
    return el(`button.cell.${status}`, { "aria-label": `${name}, ${found.length}, ${status}`, onclick: () => narrow(name, found) },
      number(found.length));
  };
  const rows = [...ids.values()].map((row) => [
    [el("span.quiet", {}, row[0].contract, " "), code(row[0].path)], ...verdicts.map((v) => cell(row, v)),
  ]);
  return rows.length > 0 && section("Ids by verdict", "What each receiver did when a required id was taken away.",
    table("grid", ["Id", ...verdicts], rows));
}

function brokenRules(cases, narrow) {
  const broken = Map.groupBy(cases.flatMap((c) => c.rules.map((rule) => [rule, c])), ([rule]) => rule);
  const rows = [...broken].sort((a, b) => b[1].length - a[1].length).map(([rule, pairs]) => {
    const found = pairs.map(([, c]) => c);
    return [
      code(rule),
      el("button.cell.failed", { "aria-label": `${rule}, ${found.length}`, onclick: () => narrow(rule, found) }, number(found.length)),
      el("a", { href: caseLink(found[0].id) }, found[0].id),
    ];
  });
  return rows.length > 0 && section("Broken rules", "", table("rules", ["Rule", "Cases", "First in"], rows));
}

function waivers(all) {
  return all.length > 0 && section("Waivers", "These findings failed nothing.", table("waivers", ["Rule", "Reason", "Findings"],
    all.map((w) => [code(w.rule), w.reason, el("a", { href: caseLink(w.first) }, number(w.count))])));
}

function costs(boundaries) {
  const largest = Math.max(1, ...boundaries.map((b) => b.bytes / b.deliveries));
  const rows = boundaries.map((b) => {
    const mean = (total) => number(total / b.deliveries);
    return [
      b.name, number(b.deliveries),
      el("span.meter", { "--share": b.bytes / b.deliveries / largest }, mean(b.bytes)),
      b.input_tokens ? (b.estimated ? "≈ " : "") + mean(b.input_tokens) : "–",
      mean(b.model_calls), mean(b.calls), `${mean(b.first_output_seconds * 1000)} ms`,
    ];
  });
  return rows.length > 0 && section("Cost by boundary", "The mean of one delivery.",
    table("costs", ["Boundary", "Deliveries", "Bytes", "Input tokens", "Model calls", "API calls", "First output"], rows));
}

