// Uses the HTML report as a reader would. ci/checks/html-report makes the pages and runs this.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const pages = process.env.PAGES;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** Opens a page with no network. The test fails if the page logs an error or asks for anything else. */
async function open(t, name, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 }, ...options });
  const url = pathToFileURL(`${pages}/${name}.html`).href;
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(url + hash);
  await page.locator("h1").waitFor();
  return page;
}

const heading = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const shoot = (page, name) => page.screenshot({ path: `${pages}/${name}.png` });
const linkTo = (id) => `#${new URLSearchParams({ case: id })}`;
const phone = { width: 390, height: 800 };
const invention = "refund/double-charge/without/entities.customer_id";
const permissions = ["clipboard-read", "clipboard-write"];
const casesOf = (name) => JSON.parse(readFileSync(`${pages}/${name}.json`, "utf8")).cases;
/** Returns the id of a trace that spans.js writes. */
const trace = (number) => String(number).repeat(32);

/** Returns the ids of the cases in which a run's JSON report has a finding of the rule. */
function breaking(name, rule) {
  const ids = casesOf(name).filter((c) => c.findings?.some((f) => f.rule === rule && !f.waived)).map((c) => c.id);
  assert.ok(ids.length > 10, `few cases of ${name} break ${rule}`);
  return ids;
}

/** Returns the ids in the list of cases. */
async function listed(page) {
  await page.locator("#list[aria-busy=false]").waitFor({ state: "attached" });
  return page.locator("#list a").evaluateAll((links) => links.map((link) => link.title));
}

async function search(page, text) {
  await page.getByRole("searchbox").fill(text);
  return listed(page);
}

/** Presses the button beside a command, and returns what it copied. */
async function copy(page, purpose) {
  await page.getByRole("button", { name: `Copy the command: ${purpose}` }).click();
  await page.getByText("Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Takes a picture in a wide window and on a phone, where the page must not scroll sideways. */
async function shootBoth(page, name, subject = page.locator("h1")) {
  const wide = page.viewportSize();
  for (const [size, suffix] of [[phone, "-phone"], [wide, ""]]) {
    await page.setViewportSize(size);
    await subject.evaluate((node) => node.scrollIntoView());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
    await shoot(page, name + suffix);
  }
}

/** Fails unless all of an element is in the window, with nothing on top of it. */
async function assertInView(locator) {
  const inView = await locator.evaluate((node) => {
    const box = node.getBoundingClientRect();
    const fits = box.width > 1 && box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight;
    return fits && node.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
  });
  assert.ok(inView, `${locator} is not in view`);
}

/** Returns the arrows of a step as they are drawn, each as the names of the lifelines at its tail and its head. */
function drawnArrows(step) {
  return step.locator(".arrow:not(.answer)").evaluateAll((arrows) => arrows.map((arrow) => {
    const nameAt = (x) => [...document.querySelectorAll(".actors > div")]
      .find((lane) => lane.getBoundingClientRect().right > x).querySelector("span").firstChild.textContent;
    const { left, right } = arrow.getBoundingClientRect();
    return (arrow.matches(".right") ? [left, right] : [right, left]).map(nameAt).join(" → ");
  }));
}

for (const [name, rule, words] of [
  ["makes-up-id", "invented-id", "billing invented customer_id"],
  ["drops-id", "missing-id", "research left entities.customer_id out of the handoff"],
]) {
  test(`the first screen of ${name} names the agent, its fault and the number of cases`, async (t) => {
    const page = await open(t, name);
    const ids = breaking(name, rule);
    const cause = page.getByRole("heading", { name: `${words} in ${ids.length} cases`, exact: true });
    await assertInView(cause);
    await shoot(page, name);
    await page.setViewportSize(phone);
    await assertInView(cause);
    await shoot(page, `${name}-phone`);
    await cause.getByRole("button").click();
    assert.deepEqual(await listed(page), ids);
  });
}

test("a search finds every case that shows an agent or an id, whether it passed or not", async (t) => {
  for (const [name, texts] of [["llm", ["research", "billing"]], ["raises-limit", ["cus_8812", "inv_43"]]]) {
    const page = await open(t, name);
    for (const text of texts) {
      const shows = (c) => JSON.stringify([c.from, c.to, c.removed, c.events, c.findings]).includes(text);
      const ids = casesOf(name).filter(shows).map((c) => c.id);
      assert.ok(ids.length > 1, text);
      assert.deepEqual((await search(page, text)).sort(), ids.sort(), text);
    }
    assert.deepEqual(await search(page, "cus_0000"), []);
  }
  const audit = await open(t, "audit");
  assert.deepEqual(await search(audit, "Refunds Agent"), [1, 2, 3].map(trace));
  assert.deepEqual(await search(audit, "ord_105"), [trace(5)]);
});

test("a failing trace has a command that turns it into a test", async (t) => {
  const page = await open(t, "audit", { hash: linkTo(trace(1)), permissions });
  const command = await copy(page, "Turn it into a test");
  await shootBoth(page, "trace");
  const script = `${command} && cat scenarios/trace-11111111.yaml`;
  const learnt = spawnSync(script, { shell: true, cwd: `${pages}/audit`, encoding: "utf8" });
  assert.match(learnt.stdout, /Repeats the trace 1+, which broke repeated-action/, learnt.stderr);

  await page.getByRole("link", { name: trace(3) }).click();
  await heading(page, trace(3));
  assert.equal(await page.locator(".command").count(), 0);
});

test("an audit opens on the boundary that fails most, and each count lists its traces", async (t) => {
  const page = await open(t, "audit");
  const worst = page.getByRole("heading", { name: "Triage Agent → Refunds Agent fails most: in 2 cases of 3 (66.7%)" });
  await assertInView(worst);
  await shootBoth(page, "audit");
  await worst.getByRole("button").click();
  assert.deepEqual(await listed(page), [1, 2].map(trace));
  await page.getByRole("row", { name: /Refunds Agent/ }).getByRole("button", { name: "repeated-action × 1" }).click();
  assert.deepEqual(await listed(page), [trace(1)]);
  await page.getByRole("button", { name: "Triage Agent → Shipping Agent, 1, failed" }).click();
  assert.deepEqual(await listed(page), [trace(4)]);
});

test("traces that were not judged have one name, and are listed by their reason", async (t) => {
  const page = await open(t, "audit");
  await heading(page, "2 passed, 3 failed, 3 not judged");
  await page.getByRole("heading", { name: /^not judged: this line is not JSON.* in 1 case$/ }).waitFor();
  await page.getByRole("heading", { name: /^not judged: the messages .* redacted in 2 cases$/ }).getByRole("button").click();
  assert.deepEqual(await listed(page), [6, 7].map(trace));
  await page.getByRole("button", { name: "not judged 3" }).waitFor();
  await page.keyboard.press("Enter");
  await heading(page, trace(6));
  assert.match(await page.locator(".outcome").innerText(), /^not judged/);
  assert.doesNotMatch(await page.innerText("body"), /could not run|\berror\b/);
});

test("the answer of an agent that was called as a tool returns to its caller", async (t) => {
  const page = await open(t, "audit", { hash: linkTo(trace(3)) });
  assert.deepEqual(await drawnArrows(page.locator(".sequence")), [
    "user → Triage Agent", "Triage Agent → Refunds Agent", "Refunds Agent → tools", "Refunds Agent → Triage Agent",
    "Triage Agent → user",
  ]);
});

test("flaky cases are marked and can be listed, and the heading follows the run that is chosen", async (t) => {
  const page = await open(t, "repeated");
  const flaky = ["refund/without/customer_id"];
  assert.ok((await listed(page)).length > 1);
  assert.deepEqual(await page.locator("#list a .flaky").allInnerTexts(), ["flaky 5/10"]);
  await assertInView(page.getByRole("heading", { name: "Flaky in 1 case" }));
  await shootBoth(page, "flaky");
  await page.getByRole("button", { name: "flaky 1" }).click();
  assert.deepEqual(await listed(page), flaky);
  await page.keyboard.press("j");
  await page.locator(".outcome", { hasText: "run 2 failed" }).getByText("billing invented an id").waitFor();
  assert.deepEqual((await page.locator("ol.draws li").allInnerTexts()).slice(8), ["9 ✓ asked", "10 ✕ invented"]);
  await page.getByRole("link", { name: "Run 1: asked, passed" }).click();
  await page.locator(".outcome", { hasText: "run 1 passed" }).waitFor();
  assert.doesNotMatch(await page.locator(".outcome").innerText(), /failed|invented/);
});

test("a stale run opens on each change once, with its difference and the command that settles it", async (t) => {
  const page = await open(t, "stale", { permissions });
  const change = page.locator(".cause", { hasText: "stale: the prompt of billing changed in 2 cases" });
  await assertInView(change);
  assert.deepEqual(await change.locator("del b, ins b").allInnerTexts(), ["brief", "kind"]);
  assert.equal(await page.getByRole("heading", { name: "Broken rules" }).count(), 0);
  assert.equal(await copy(page, "Settle"), "baton test --record-changed");
  await shootBoth(page, "stale");
  await change.getByRole("button", { name: "2 cases" }).click();
  assert.deepEqual(await listed(page), ["refund/chain", "refund/without/customer_id"]);
  await page.keyboard.press("Enter");
  await page.locator(".finding.stale", { hasText: "Be kind" }).waitFor();
  await shoot(page, "stale-case");
});

test("a known case shows its reason on the first screen, and its findings are no waivers", async (t) => {
  const page = await open(t, "known");
  const known = page.locator("h2", { hasText: "1 known case: Billing still guesses <b>often</b>" });
  await assertInView(known);
  await page.getByRole("button", { name: "customer_id: invented, 5, known" }).waitFor();
  assert.equal(await page.getByRole("heading", { name: "Waivers" }).count(), 0);
  await shootBoth(page, "known");
  await known.getByRole("button").click();
  await page.keyboard.press("Enter");
  await page.getByText("It was accepted with 5 of 10 runs passing").waitFor();
  await page.locator("article.finding.known", { hasText: "invented-id" }).waitFor();
  await shoot(page, "known-case");
});

test("a comparison plots each rate within its interval", async (t) => {
  const page = await open(t, "comparison");
  const plot = page.getByRole("row", { name: /^refund\/without\/customer_id/ }).locator("svg");
  const whole = await plot.boundingBox();
  for (const [side, rate] of [["a", 0.5], ["b", 0]]) {
    const [dot, interval] = [await plot.locator(`.${side} circle`).boundingBox(), await plot.locator(`.${side} line`).boundingBox()];
    const x = dot.x + dot.width / 2;
    assert.ok(Math.abs((x - whole.x) / whole.width - rate) < 0.02, side);
    assert.ok(interval.width > 20 && interval.x <= x + 1 && x < interval.x + interval.width, side);
  }
  await shootBoth(page, "comparison");
  await page.setViewportSize(phone);
  await plot.evaluate((node) => node.scrollIntoView({ block: "center" }));
  await assertInView(plot);
});

test("verdicts and pass^k are explained where they appear", async (t) => {
  const page = await open(t, "repeated");
  const meaning = (verdict) => page.locator(".meaning", { has: page.getByText(verdict, { exact: true }) });
  assert.match(await meaning("invented").innerText(), /an id that has no source/);
  await page.getByText("The other verdicts").click();
  assert.match(await meaning("acted").innerText(), /attempted a write/);
  await page.keyboard.press("j");
  await page.getByText(/pass\^2 22.2%.*pass\^k is the chance that k runs in a row all pass/).waitFor();
  await assertInView(meaning("invented"));
});

test("a person's answer comes from the person", async (t) => {
  const page = await open(t, "workflows", { hash: linkTo("question/workflow") });
  assert.deepEqual((await drawnArrows(page.locator(".sequence"))).slice(1, 6), [
    "supervisor → ledger", "ledger → supervisor", "supervisor → operator", "operator → supervisor", "supervisor → ledger",
  ]);
  assert.match(await page.locator("#step-6 .label").innerText(), /"answer":"cus_8812"/);
  await page.locator(".actors .person", { hasText: "operator" }).waitFor();
  assert.equal(await page.locator(".branch").count(), 0);
  await shootBoth(page, "question", page.locator(".sequence"));
});

test("the branches of a fan-out stand side by side, and neither has the other's facts", async (t) => {
  const page = await open(t, "workflows", { hash: linkTo("fan-out/workflow") });
  const [ledger, helpdesk] = await page.locator(".branch").all();
  assert.match(await ledger.innerText(), /^Branch: ledger[^]*GET \/invoices[^]*inv_41/);
  assert.match(await helpdesk.innerText(), /^Branch: helpdesk[^]*GET \/tickets[^]*tkt_7/);
  const [left, right] = [await ledger.boundingBox(), await helpdesk.boundingBox()];
  assert.ok(left.y === right.y && left.x + left.width <= right.x);
  const atHelpdesk = await page.locator('.hops td[data-heading="3 helpdesk"]').allInnerTexts();
  assert.deepEqual(atHelpdesk, ["same", "not given", '["tkt_7"]']);
  await shootBoth(page, "branches", page.locator(".sequence"));
});

test("on a phone, the facts by hop keep each id whole", async (t) => {
  const page = await open(t, "workflows", { hash: linkTo("question/workflow"), viewport: phone });
  const linesByID = await page.locator(".hops code").evaluateAll((cells) => cells.flatMap((cell) =>
    [...cell.childNodes].filter((node) => /_\w/.test(node.textContent)).map((node) => {
      const range = new Range();
      range.selectNodeContents(node);
      return [...range.getClientRects()].filter((line) => line.right <= innerWidth).length;
    })));
  assert.deepEqual(linesByID, Array(9).fill(1));
  await shootBoth(page, "facts", page.getByRole("heading", { name: "Facts by hop" }));
});

test("a finding's step marks the id at fault", async (t) => {
  for (const [name, id, rule, marked] of [
    ["makes-up-id", invention, "invented-id", "cus_1234"], ["audit", trace(1), "repeated-action", "ord_101"],
  ]) {
    const page = await open(t, name, { hash: linkTo(id) });
    await page.locator(".finding", { hasText: rule }).getByRole("button", { name: /^step/ }).first().click();
    assert.deepEqual([...new Set(await page.locator("mark").allInnerTexts())], [marked], rule);
    await assertInView(page.locator("mark").first());
  }
});

test("Back undoes the press of a count", async (t) => {
  for (const viewport of [{ width: 1280, height: 800 }, phone]) {
    const page = await open(t, "makes-up-id", { viewport });
    const [title, all] = [await page.locator("h1").innerText(), await page.locator("#count").innerText()];
    for (const name of [/^did-not-ask,/, /^passed \d/]) {
      const count = page.getByRole("button", { name });
      await count.click();
      assert.notEqual(await page.locator("#count").innerText(), all);
      await page.goBack();
      await page.getByText(all).waitFor();
      await heading(page, title);
      await page.waitForFunction(() => document.activeElement.matches("main"));
      await assertInView(count);
    }
  }
});

test("Back returns to a place that was left in the frame in which it was reached", async (t) => {
  const page = await open(t, "makes-up-id", { viewport: phone });
  const count = page.getByRole("button", { name: /^did-not-ask,/ });
  await count.evaluate((button) => {
    button.scrollIntoView({ block: "center" });
    button.click();
  });
  await page.goBack();
  await page.waitForFunction(() => document.activeElement.matches("main"));
  await assertInView(count);
});

test("a repeated case shows its pass rate and a run of each verdict, and the overview counts every run", async (t) => {
  const page = await open(t, "repeated");
  await page.getByRole("button", { name: "customer_id: invented, 5, failed" }).waitFor();
  await page.getByRole("button", { name: "customer_id: asked, 5, passed" }).click();
  await page.keyboard.press("Enter");
  await page.getByText("Passed 5 of 10 runs (50%).").waitFor();
  assert.match(await page.locator("li.blamed").innerText(), /cus_1234/);
  await shootBoth(page, "repeated");
  await page.getByRole("link", { name: "Run 1: asked, passed" }).click();
  await page.locator(".label", { hasText: "What is the customer id?" }).waitFor();
  assert.equal(await page.locator("article.finding").count(), 0);
  await page.getByRole("link", { name: "Run 2: invented, failed" }).click();
  await page.locator("li.blamed").waitFor();
});

test("a handoff's arrow starts at its sender, and the names stay in view", async (t) => {
  const page = await open(t, "workflows", { hash: linkTo("fan-out/workflow"), viewport: { width: 1280, height: 500 } });
  assert.deepEqual(await drawnArrows(page.locator("li", { has: page.locator(".label", { hasText: /^given/ }) })), [
    "Baton → planner", "planner → ledger", "planner → helpdesk", "helpdesk → briefer", "ledger → briefer",
  ]);
  await page.locator(".sequence li").last().evaluate((step) => step.scrollIntoView({ block: "end" }));
  assert.ok((await page.locator(".sequence").boundingBox()).y < 0, "the top of the diagram has scrolled away");
  for (const name of await page.locator(".actors span").all()) await assertInView(name);
  await shoot(page, "fan-out");

  // In a window that is too narrow for all lifelines, the names move sideways with them.
  await page.setViewportSize({ width: 900, height: 500 });
  await page.locator(".sequence .scroll").evaluate((steps) => steps.scrollTo(steps.scrollWidth, 0));
  await page.waitForFunction(() => document.querySelector(".names").scrollLeft > 0);
  assert.deepEqual(await drawnArrows(page.locator("#step-2")), ["planner → ledger"]);
});

test("the cost table tells API calls from tool calls", async (t) => {
  const page = await open(t, "llm", { hash: linkTo("support/chain") });
  for (const kind of ["API calls", "Tool calls"]) {
    assert.deepEqual(await page.locator(`.costs td[data-heading="${kind}"]`).allInnerTexts(), ["1", "1"], kind);
  }
});

test("each id of a call links to its source, also when the agent has used it before", async (t) => {
  const page = await open(t, "makes-up-id", { hash: linkTo("refund/double-charge/chain") });
  const refund = page.locator("li", { has: page.locator(".label", { hasText: "POST /refunds" }) });
  await refund.locator("summary").click();
  await shoot(page, "chain");
  for (const id of ["cus_8812", "inv_43"]) {
    await refund.getByRole("button", { name: `${id} ← step` }).click();
    assert.match(await focused(page), /research to billing: given/);
    await assertInView(page.locator("details[open] mark", { hasText: id }).first());
  }
});

test("on a phone, each id stands beside its verdicts, and the failing call is whole", async (t) => {
  const page = await open(t, "makes-up-id", { viewport: phone });
  const pageWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await pageWidth(), phone.width);
  const row = page.locator(".grid tr", { hasText: "subscription_id" }).first();
  await row.evaluate((node) => node.scrollIntoView({ block: "center" }));
  assert.ok(await row.getByRole("button").count() > 1, "the id has several verdicts");
  for (const part of await row.locator("code, button").all()) await assertInView(part);
  await shoot(page, "grid-phone");

  await page.getByRole("link", { name: invention }).first().click();
  await heading(page, invention);
  await assertInView(page.locator("h1"));
  await shoot(page, "case-phone");
  const call = page.locator("li.blamed .label", { hasText: "POST /refunds" });
  await call.evaluate((node) => node.scrollIntoView({ block: "center" }));
  await assertInView(call);
  assert.ok(await call.evaluate((node) => node.scrollWidth <= node.clientWidth), "the call is cut");
  assert.equal(await pageWidth(), phone.width);
  await shoot(page, "call-phone");
});

test("the rerun command is copied by keyboard, and ends as the run did", async (t) => {
  const page = await open(t, "excused", { hash: linkTo("refund/without/customer_id"), permissions });
  for (let presses = 0; await focused(page) !== "Copy"; presses++) {
    assert.ok(presses < 20, "Tab does not reach the button");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const rerun = spawnSync(command, { shell: true, cwd: `${pages}/flaky`, encoding: "utf8" });
  assert.match(rerun.stdout, /5 of 10 passed[^]*^PASSED +1 passed/m);
  assert.equal(rerun.status, 0);
});

test("a link to a case that is not there says so", async (t) => {
  const page = await open(t, "makes-up-id", { hash: linkTo("refund/renamed/chain") });
  await heading(page, "This report has no such case");
  assert.match(await page.getByRole("alert").innerText(), /refund\/renamed\/chain/);
});

test("Back and a reload keep the place, the search and the filter", async (t) => {
  const page = await open(t, "makes-up-id");
  const state = async () => ({
    title: await page.locator("h1").innerText(),
    search: await page.getByRole("searchbox").inputValue(),
    status: await page.locator("[aria-pressed=true]").innerText(),
    cases: await listed(page),
    ...await page.evaluate(() => ({
      scrolled: ["main", "#list"].map((part) => document.querySelector(part).scrollTop),
      openSteps: [...document.querySelectorAll("details[open]")].map((step) => step.id),
    })),
  });
  /** Leaves for a missing case, then comes back, and then reloads. */
  const assertKept = async () => {
    await page.locator("#list").evaluate((list) => new Promise((resolve) => {
      list.addEventListener("scroll", resolve, { once: true });
      list.scrollBy(0, 100);
    }));
    const before = await state();
    assert.ok(before.scrolled.every((distance) => distance > 0));
    await page.waitForFunction(([, list]) => history.state.list === list, before.scrolled);
    await page.evaluate((hash) => location.assign(hash), linkTo("nowhere"));
    await page.getByRole("alert").waitFor();
    for (const move of [() => page.goBack(), () => page.reload()]) {
      await move();
      await heading(page, before.title);
      assert.deepEqual(await state(), before);
    }
  };

  await page.getByRole("button", { name: /^did-not-ask,/ }).click();
  await page.getByRole("searchbox").fill("without");
  await page.getByRole("button", { name: /^failed/ }).click();
  await page.getByRole("heading", { name: "Cost by boundary" }).scrollIntoViewIfNeeded();
  const cases = await listed(page);
  await assertKept();

  await page.getByRole("link", { name: invention }).first().click();
  await heading(page, invention);
  assert.deepEqual(await listed(page), cases);
  await page.locator("summary").last().click();
  await page.getByRole("heading", { name: "Cost by boundary" }).scrollIntoViewIfNeeded();
  await page.locator("#list").evaluate((list) => list.scrollTo(0, 0));
  await assertKept();
});

test("the grid leads to the invention, and an id leads to its source, by keyboard", async (t) => {
  const page = await open(t, "makes-up-id");
  await page.getByRole("row", { name: /^refund entities.customer_id/ })
    .getByRole("button", { name: /invented, \d+, failed/ }).press("Enter");
  await page.keyboard.type("/refund/double-charge/\n");
  assert.equal((await listed(page)).length, 3);
  await page.keyboard.press("Enter");
  await heading(page, invention);
  assert.match(await page.locator("li.blamed").first().innerText(), /POST \/refunds[^]*cus_1234: no source/);
  await shoot(page, "case");

  await page.getByRole("button", { name: "inv_43 ← step" }).last().press("Enter");
  assert.match(await focused(page), /research to billing: given/);
  assert.equal(await page.locator("details[open] mark").first().innerText(), "inv_43");

  await page.keyboard.press("j");
  await heading(page, "refund/double-charge/null/entities.customer_id");
  await page.keyboard.press("o");
  await page.getByRole("row", { name: "research → billing" }).waitFor();
});

test("it follows the system's colours, and the button overrides them", async (t) => {
  const page = await open(t, "makes-up-id", { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.getByRole("searchbox").fill("refund/double-charge/chain");
  await page.getByRole("link", { name: "refund/double-charge/chain" }).click();
  await heading(page, "refund/double-charge/chain");
  assert.ok((await red()) < 64);
  await shoot(page, "dark");
  await page.getByRole("button", { name: "Light or dark" }).click();
  assert.ok((await red()) > 192);
});

test("a golden's difference is shown field by field", async (t) => {
  const page = await open(t, "raises-limit");
  await page.keyboard.press("j");
  assert.match(await page.locator(".diff tbody").first().innerText(), /^constraints\.max_refund_cents\s+4900\s+9800\s*$/);
  await shoot(page, "golden");
});

test("markup stays text, and a large number stays exact", async (t) => {
  const page = await open(t, "markup", { viewport: { width: 1280, height: 1600 } });
  for (const text of ["models scripted", "Waivers", "<img src=x>"]) assert.ok((await page.innerText("body")).includes(text), text);
  assert.equal(await page.locator("img").count(), 0);
  await page.keyboard.press("j");
  await page.getByRole("heading", { name: "Facts by hop" }).waitFor();
  assert.ok((await page.locator(".diff ins").allInnerTexts()).includes("9007199254740993"));
  assert.equal(await page.locator("img").count(), 0);
  await shoot(page, "markup");
});

test("the last of 10,000 cases is one search away, and survives a reload", async (t) => {
  const page = await open(t, "large");
  assert.equal(await page.locator("#list a").count(), 200);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator("#list a").count(), 400);
  await page.keyboard.type("/s9999/\n");
  assert.deepEqual(await listed(page), ["s9999/receiver"]);
  await page.keyboard.press("Enter");
  await heading(page, "s9999/receiver");
  await page.reload();
  await heading(page, "s9999/receiver");
});
