// A case's sequence diagram. Its steps are list items, so that a keyboard and a screen reader can walk them.
/* exported sequence */

const laneOrder = ["harness", "agent", "model", "tools", "API"];

/** @param {Actor} actor */
const laneKey = (actor) => `${actor.kind} ${actor.name}`;

/** @param {CaseView} view */
function sequence({ steps, sources, findings }) {
  const actors = [...new Map(steps.flatMap((s) => [s.from, s.to]).map((a) => [laneKey(a), a])).values()]
    .sort((a, b) => laneOrder.indexOf(a.kind) - laneOrder.indexOf(b.kind));
  const lanes = actors.map(laneKey);
  const blamed = new Set(findings.filter((f) => !f.waived).flatMap((f) => f.steps));
  const used = Map.groupBy(sources, (s) => s.used);

  const rows = steps.map((s, i) => {
    const [from, to] = [lanes.indexOf(laneKey(s.from)), lanes.indexOf(laneKey(s.to))];
    const [out, back] = from < to ? ["right", "left"] : ["left", "right"];
    return el(`li.${blamed.has(i) ? "blamed" : ""}`, { "--start": Math.min(from, to), "--span": Math.abs(to - from) },
      el("details", { id: `step-${i}` },
        el("summary", {},
          el("span.index", {}, String(i + 1)),
          el("span.unseen", {}, `${s.from.name} to ${s.to.name}: `),
          el("span.label", {}, s.label),
          el(`span.arrow.${out}`, {}),
          s.answer && el(`span.arrow.answer.${back}`, {}, [s.answer, ...s.tags].join(" · ")),
          !s.answer && s.tags.length > 0 && el("span.label.quiet", {}, s.tags.join(" · "))),
        el("div.parts", {}, s.parts.map(([heading, text]) => [el("h3", {}, heading), el("pre", {}, text)]))),
      used.has(i) && el("p.ids", {}, used.get(i)?.map(idChip)));
  });
  return el("div.card.scroll", {}, el("div.sequence", { "--lanes": actors.length },
    el("div.actors", {}, actors.map((a) => el("div", {}, el(`span.${a.kind}`, {}, a.name, el("small", {}, a.kind))))),
    el("ol", {}, rows)));
}

/** @param {Source} source */
function idChip(source) {
  if (source.from >= 0) return stepButton(source.from, source.id, `${source.id} ← step ${source.from + 1}`);
  return badge(`${source.id}: ${source.origin || "no source"}`, source.origin ? "" : "failed");
}

/** @param {number} index */
function stepButton(index, id = "", label = `step ${index + 1}`) {
  return el("button.link", { onclick: () => showStep(index, id) }, label);
}

/**
 * Opens a step, moves the focus to it, and marks an id wherever it stands as a whole token.
 * @param {number} index
 * @param {string} id
 */
function showStep(index, id) {
  const step = document.getElementById(`step-${index}`);
  if (!(step instanceof HTMLDetailsElement)) return;
  step.open = true;
  const token = new RegExp(`(?<!\\w)${id.replace(/\W/g, "\\$&")}(?!\\w)`);
  for (const pre of step.querySelectorAll("pre")) {
    const [first, ...rest] = id ? pre.textContent.split(token) : [pre.textContent];
    pre.replaceChildren(first, ...rest.flatMap((text) => [el("mark", {}, id), text]));
  }
  step.querySelector("summary")?.focus();
  (step.querySelector("mark") ?? step).scrollIntoView({ block: "center" });
}
