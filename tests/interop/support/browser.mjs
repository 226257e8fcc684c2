// Review pages, opened from a file in the system's Chromium.

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions } from "playwright-core" */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { defer } from "./cleanup.mjs";
import { patience } from "./patience.mjs";
import { ReviewPage } from "./review-page.mjs";

export function launchChromium() {
  const executablePath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find(existsSync);
  assert(executablePath, "there is no chromium on the PATH: run scripts/install browser");
  return chromium.launch({ executablePath, args: ["--disable-gpu"], timeout: patience });
}

/**
 * Opens a page for as long as the test lasts. The test fails if the page asks for anything but
 * itself, or if the browser has anything to say of it.
 *
 * @param {TestContext} t
 * @param {Browser} browser
 * @param {string} file
 * @param {BrowserContextOptions & { fragment?: string }} [options]
 */
export async function openPage(t, browser, file, { fragment = "", ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(patience);
  const page = await context.newPage();
  const address = pathToFileURL(file).href;

  /** @type {string[]} */
  const complaints = [];
  page.on("request", (request) => request.url() !== address && complaints.push(request.url()));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("console", (message) => complaints.push(message.text()));
  defer(t, async () => {
    await context.close();
    assert.deepEqual(complaints, []);
  });

  await page.goto(address + fragment);
  await page.waitForSelector("body:not([data-state=loading])");
  const review = new ReviewPage(page);
  await review.drawn();
  return { page, review, complaints };
}
