// A case's sequence diagram. Its steps are list items, so that a keyboard and a screen reader can walk them.
/* exported sequence, tokens */

const laneOrder = ["harness", "person", "agent", "model", "tools", "API"];

/** @param {Actor} actor */
const laneKey = (actor) => `${actor.kind} ${actor.name}`;

/**
 * Returns every step in which an id was used.
 * @param {Source} source
 */
const usesOf = (source) => [source.used, ...source.again ?? []];

/** @param {RunView} run */
function sequence({ steps, sources, findings }) {
  const actors = [...new Map(steps.flatMap((s) => [...s.from, s.to]).map((a) => [laneKey(a), a])).values()]
    .sort((a, b) => laneOrder.indexOf(a.kind) - laneOrder.indexOf(b.kind));
  const lanes = actors.map(laneKey);
  const blamed = new Set(findings.filter((f) => !f.waived || f.known).flatMap((f) => f.steps));
  const uses = Map.groupBy(sources.flatMap((source) => usesOf(source).map((at) => ({ at, source }))), ({ at }) => at);

  const rows = steps.map((step, i) => {
    const start = Math.min(...[...step.from, step.to].map((actor) => lanes.indexOf(laneKey(actor))));
    // The ids stand right under the arrow, whether the step is open or closed. The style shows one of the two rows.
    const ids = () => uses.has(i) && el("p.ids", {}, uses.get(i)?.map(({ source }) => idChip(source)));
    return el(`li.${blamed.has(i) ? "blamed" : ""}`, { "--start": start },
      el("details", { id: `step-${i}` },
        el("summary", {},
          el("span.index", {}, String(i + 1)),
          el("span.route", {}, routeOf(step)),
          el("span.label", {}, step.label),
          arrows(step, lanes),
          !step.answer && step.tags.length > 0 && el("span.label.quiet", {}, step.tags.join(" · "))),
        ids(),
        el("div.parts", {}, step.parts.map(([heading, text]) => [el("h3", {}, heading), el("pre", {}, text)]))),
      ids());
  });

  // An element cannot stick to the page from inside a box that scrolls sideways. So the names have a box of their own,
  // which follows that of the steps.
  const names = el("div.names", {}, el("div.actors", {},
    actors.map((a) => el("div", {},
      el(`span.${a.kind}`, {}, breakable(a.name, /(?<=[._])/), el("small", {}, a.kind))))));
  const follow = () => names.scrollTo(list.scrollLeft, 0);
  const list = el("div.scroll", { onscroll: follow }, el("ol", {}, withBranches(steps, rows)));
  return el("div.card.sequence", { "--lanes": actors.length }, names, list);
}

/**
 * Sets the work of a fan-out's branches side by side, under the arrows that start them.
 * @param {Step[]} steps
 * @param {HTMLElement[]} rows One for each step.
 */
function withBranches(steps, rows) {
  const arranged = [];
  for (let at = 0; at < steps.length;) {
    const branches = [...branchesFrom(steps, at)];
    if (branches.length < 2) {
      arranged.push(rows[at++]);
      continue;
    }
    arranged.push(branches.map(([, [start]]) => rows[start]),
      el("li.branches", {}, branches.map(([agent, [, ...work]]) =>
        el("div.branch", {}, el("h3", {}, `Branch: ${agent}`), el("ol", {}, work.map((i) => rows[i]))))));
    at += branches.flatMap(([, indexes]) => indexes).length;
  }
  return arranged;
}

/**
 * Returns, by agent, the steps of the work that had been handed out when a step began. None of it waits for the rest.
 * @param {Step[]} steps
 * @param {number} first
 */
function branchesFrom(steps, first) {
  /** @type {Map<string, number[]>} */
  const branches = new Map();
  for (let at = first; at < steps.length; at++) {
    const { from, to, sent } = steps[at];
    const own = !sent && from[0].kind === "agent" && branches.get(from[0].name);
    if (own) own.push(at);
    else if (sent && sent < first && !branches.has(to.name)) branches.set(to.name, [at]);
    else break;
  }
  return branches;
}

/**
 * Says in words what a step's arrows show, for a screen reader and for a narrow window.
 * @param {Step} step
 */
function routeOf({ from, to }) {
  const senders = from.map((actor) => actor.name).join(" and ");
  if (from.length === 1 && laneKey(from[0]) === laneKey(to)) return `${senders}: `;
  return `${senders} to ${to.name}${to.kind === "API" ? " API" : ""}: `;
}

/**
 * Draws an arrow from each sender of a step, and one back for the answer.
 * @param {Step} step
 * @param {string[]} lanes
 */
function arrows(step, lanes) {
  const to = lanes.indexOf(laneKey(step.to));
  return step.from.map((sender) => {
    const from = lanes.indexOf(laneKey(sender));
    const [out, back] = from < to ? ["right", "left"] : ["left", "right"];
    const reach = { "--start": Math.min(from, to), "--span": Math.abs(to - from) };
    return from !== to && [
      el(`span.arrow.${out}`, reach),
      step.answer && el(`span.arrow.answer.${back}`, reach, [step.answer, ...step.tags].join(" · ")),
    ];
  });
}

/** @param {Source} source */
function idChip(source) {
  if (source.from >= 0) return stepButton(source.from, [source.id], `${source.id} ← step ${source.from + 1}`);
  return badge(`${source.id}: ${source.origin || "no source"}`, source.origin ? "" : "failed");
}

/**
 * @param {number} index
 * @param {string[]} ids
 */
function stepButton(index, ids, label = `step ${index + 1}`) {
  return el("button.link", { onclick: () => showStep(index, ids) }, label);
}

/**
 * Returns a pattern that captures any of some ids, where it stands as a whole token.
 * @param {string[]} ids
 */
const tokens = (ids) => new RegExp(`(?<!\\w)(${ids.map((id) => id.replace(/\W/g, "\\$&")).join("|")})(?!\\w)`);

/**
 * Opens a step, moves the focus to it, and marks some ids in it.
 * @param {number} index
 * @param {string[]} ids
 */
function showStep(index, ids) {
  const step = document.getElementById(`step-${index}`);
  if (!(step instanceof HTMLDetailsElement)) return;
  step.open = true;
  for (const pre of step.querySelectorAll("pre")) {
    const pieces = ids.length > 0 ? pre.textContent.split(tokens(ids)) : [pre.textContent];
    pre.replaceChildren(...pieces.map((text, i) => i % 2 ? el("mark", {}, text) : text));
  }
  step.querySelector("summary")?.focus();
  (step.querySelector("mark") ?? step).scrollIntoView({ block: "center" });
}
