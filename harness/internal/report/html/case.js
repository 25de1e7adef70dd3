// One case: its findings, its sequence diagram, and where each id came from.

function casePage(listed, view) {
  return [
    el("h1.mono", {}, listed.id),
    el("p.facts", {},
      badge(listed.status, listed.status),
      listed.verdict && badge(`verdict: ${listed.verdict}`, listed.status),
      view.models && badge(`models: ${view.models}`),
      listed.labels.map((label) => badge(label)),
      el("span.quiet.mono", {}, view.place)),
    view.description && el("p", {}, view.description),
    view.removed && el("p", {}, "Removed ", code(view.removed.values.join(", ")), " from ", code(view.removed.from.join(", "))),
    view.repeat && repeats(view.repeat),
    view.error && el("pre.card.warning", {}, view.error),
    view.findings.map((f) => finding(f, f.waived ? "skipped" : "failed")),
    view.updated.map((f) => finding(f, "passed")),
    view.steps.length > 0 && section("Sequence", "Open a step to read it whole. Select an id to go to its source.", sequence(view)),
    view.sources.length > 0 && section("Where each id came from", "", table("sources", ["Id", "First used", "Source"],
      view.sources.map((s) => [code(s.id), stepButton(s.used), s.from < 0 ? origin(s) : stepButton(s.from, s.id)]))),
    view.table.length > 0 && section("Facts by hop", "", table("hops", view.table[0], view.table.slice(1))),
    costs(view.boundaries),
    view.rerun && section("Rerun", "", el("pre.card.rerun", {}, view.rerun)),
  ];
}

function repeats({ runs, passes, flaky, pass_k: chances, verdicts: seen = {} }) {
  return el("p.facts", {}, `Passed ${passes} of ${runs} runs.`, flaky && badge("flaky", "error"),
    chances.length > 0 && badge(`pass^${chances.length} ${number(chances.at(-1) * 100)}%`),
    Object.entries(seen).map(([verdict, n]) => badge(`${verdict} × ${n}`)));
}

function finding(f, tone) {
  const side = (tag, text) => (text ? el(tag, {}, text) : el("span.quiet", {}, "absent"));
  return el(`article.card.finding.${tone}`, {},
    el("p", {}, badge(f.rule, tone), " ", f.message),
    f.waived && el("p", {}, el("b", {}, "Waived: "), f.waived),
    f.diff.length > 0 && table("diff", ["Field", "Golden", "Now"],
      f.diff.map(([path, was, now]) => [code(path), side("del", was), side("ins", now)])),
    el("p.facts.quiet", {}, f.wanted && el("span", {}, "Wanted ", f.wanted), el("span.mono", {}, f.place),
      f.steps.map((i) => stepButton(i))));
}

const origins = new Map([["knows", "listed under knows"], ["description", "the API's description"], ["minted", "minted by the agent"]]);

function origin(source) {
  return source.origin ? badge(origins.get(source.origin) ?? source.origin) : badge("no source", "failed");
}

function stepButton(index, id = "", label = `step ${index + 1}`) {
  return el("button.link", { onclick: () => showStep(index, id) }, label);
}

/** Opens a step, moves the focus to it, and marks an id in its texts. */
function showStep(index, id) {
  const step = document.getElementById(`step-${index}`);
  if (!step) return;
  step.open = true;
  for (const pre of step.querySelectorAll("pre")) {
    const [first, ...rest] = id ? pre.textContent.split(id) : [pre.textContent];
    pre.replaceChildren(first, ...rest.flatMap((text) => [el("mark", {}, id), text]));
  }
  step.querySelector("summary").focus();
  (step.querySelector("mark") ?? step).scrollIntoView({ block: "center" });
}

const laneOrder = ["harness", "agent", "model", "tools", "API"];

function sequence({ steps, sources, findings }) {
  const key = (actor) => `${actor.kind} ${actor.name}`;
  const actors = [...new Map(steps.flatMap((s) => [s.from, s.to]).map((a) => [key(a), a])).values()]
    .sort((a, b) => laneOrder.indexOf(a.kind) - laneOrder.indexOf(b.kind));
  const lanes = new Map(actors.map((a, i) => [key(a), i]));
  const blamed = new Set(findings.filter((f) => !f.waived).flatMap((f) => f.steps));
  const used = Map.groupBy(sources, (s) => s.used);

  const row = (s, i) => {
    const [from, to] = [lanes.get(key(s.from)), lanes.get(key(s.to))];
    const [out, back] = from < to ? ["right", "left"] : ["left", "right"];
    return el(`li.${blamed.has(i) ? "blamed" : ""}`, { "--start": Math.min(from, to), "--span": Math.abs(to - from) },
      el("details", { id: `step-${i}` },
        el("summary", {},
          el("span.index", {}, i + 1),
          el("span.unseen", {}, `${s.from.name} to ${s.to.name}: `),
          el("span.label", {}, s.label),
          el(`span.arrow.${out}`, {}),
          s.answer && el(`span.arrow.answer.${back}`, {}, el("span", {}, [s.answer, ...s.tags].join(" · "))),
          !s.answer && s.tags.length > 0 && el("span.label.quiet", {}, s.tags.join(" · "))),
        el("div.parts", {}, s.parts.map(([heading, text]) => [el("h3", {}, heading), el("pre", {}, text)]))),
      used.has(i) && el("p.ids", {}, used.get(i).map(idChip)));
  };
  return el("div.card.scroll", {}, el("div.sequence", { "--lanes": actors.length },
    el("div.actors", {}, actors.map((a) => el("div", {}, el(`span.${a.kind}`, {}, a.name, el("small", {}, a.kind))))),
    el("ol", {}, steps.map(row))));
}

function idChip(source) {
  if (source.from >= 0) return stepButton(source.from, source.id, `${source.id} ← ${source.from + 1}`);
  return badge(`${source.id}: ${source.origin || "no source"}`, source.origin ? "" : "failed");
}

