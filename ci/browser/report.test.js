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

/** Returns the ids of the cases in which a run's JSON report has a finding of the rule. */
function breaking(name, rule) {
  const { cases } = JSON.parse(readFileSync(`${pages}/${name}.json`, "utf8"));
  const ids = cases.filter((c) => c.findings?.some((f) => f.rule === rule && !f.waived)).map((c) => c.id);
  assert.ok(ids.length > 10, `few cases of ${name} break ${rule}`);
  return ids;
}

/** Returns the ids in the list of cases. */
const listed = (page) => page.locator("#list a").evaluateAll((links) => links.map((link) => link.title));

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

test("a search for an agent or for an id finds the cases in which it is at fault", async (t) => {
  const page = await open(t, "makes-up-id");
  for (const text of ["billing", "cus_1234"]) {
    await page.getByRole("searchbox").fill(text);
    assert.deepEqual(await listed(page), breaking("makes-up-id", "invented-id"), text);
  }
});

test("a repeated case shows its pass rate and a run of each verdict, and the overview counts every run", async (t) => {
  const page = await open(t, "repeated");
  await page.getByRole("button", { name: "customer_id: invented, 5, failed" }).waitFor();
  await page.getByRole("button", { name: "customer_id: asked, 5, passed" }).click();
  await page.keyboard.press("Enter");
  await page.getByText("Passed 5 of 10 runs (50%).").waitFor();
  assert.match(await page.locator("li.blamed").innerText(), /cus_1234/);
  await shoot(page, "repeated");
  await page.getByRole("link", { name: "Run 1: asked, passed" }).click();
  await page.locator(".label", { hasText: "What is the customer id?" }).waitFor();
  assert.equal(await page.locator(".finding").count(), 0);
  await page.getByRole("link", { name: "Run 2: invented, failed" }).click();
  await page.locator("li.blamed").waitFor();
});

test("a handoff's arrow starts at its sender, and the names stay in view", async (t) => {
  const page = await open(t, "fan-out", { hash: linkTo("fan-out/workflow"), viewport: { width: 1280, height: 500 } });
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
  const page = await open(t, "llm");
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
  const permissions = ["clipboard-read", "clipboard-write"];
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
  assert.equal(await page.locator("#list a").count(), 3);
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
  await page.keyboard.type("/s9999/\n\n");
  await heading(page, "s9999/receiver");
  await page.reload();
  await heading(page, "s9999/receiver");
});
