// Uses the HTML report as a reader would. ci/checks/html-report makes the pages and runs this.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const pages = process.env.PAGES;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** Opens a page with no network. The test fails if the page logs an error or asks for anything else. */
async function open(t, name, options = {}) {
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
  await page.goto(url);
  await page.locator("h1").waitFor();
  return page;
}

const heading = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const shoot = (page, name) => page.screenshot({ path: `${pages}/${name}.png` });

test("the grid leads to the invention, and an id leads to its source, by keyboard", async (t) => {
  const page = await open(t, "makes-up-id");
  await shoot(page, "overview");
  await page.getByRole("button", { name: "entities.customer_id: invented, 3, failed" }).press("Enter");
  assert.equal(await page.locator("#list a").count(), 3);
  await page.keyboard.press("Enter");
  await heading(page, "refund/double-charge/without/entities.customer_id");
  assert.match(await page.locator("li.blamed").first().innerText(), /POST \/refunds[^]*cus_1234: no source/);
  await shoot(page, "case");

  await page.getByRole("button", { name: "inv_43 ← step" }).last().press("Enter");
  assert.match(await focused(page), /Baton to billing: given/);
  assert.equal(await page.locator("details[open] mark").first().innerText(), "inv_43");

  await page.keyboard.press("j");
  await heading(page, "refund/double-charge/null/entities.customer_id");
  await page.keyboard.press("o");
  await page.getByRole("row", { name: "research → billing" }).waitFor();
});

test("it follows the system's colours, and the button overrides them", async (t) => {
  const page = await open(t, "makes-up-id", { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.getByRole("link", { name: "double-charge/chain" }).click();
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

test("it fits a phone", async (t) => {
  const page = await open(t, "makes-up-id", { viewport: { width: 390, height: 800 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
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
