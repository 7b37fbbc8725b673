import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { useWatchedMaster } from "../app/watched-project.js";
import { fillHostile, MARKUP } from "../dashboard/hostile-history.js";
import { fillSample, pathsOf } from "../dashboard/sample-history.js";
import { crashLog, REPO, startDashboard, TOKEN } from "../dashboard/start-dashboard.js";
import { fillWatched } from "../dashboard/watched-history.js";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const OTHER_PATHS = ["/", "/search", "/sign-in", "/repos/nobody/nothing"];

const watched = useWatchedMaster();
let browser, plain, hostile, empty, red, plainUrls, urls;
beforeAll(async () => {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, so that `chromium` is on PATH");
  browser = await chromium.launch({ executablePath, args: QUIET });

  [plain, hostile, empty] = await Promise.all([1, 2, 3].map(() => startDashboard()));
  const urlsOf = ({ origin }, { fingerprint }, thread) =>
    [...OTHER_PATHS, ...pathsOf(REPO, fingerprint, thread)].map((path) => origin + path);
  plainUrls = urlsOf(plain, (await fillSample(plain)).disk, 4);
  urls = [...plainUrls, ...urlsOf(hostile, await fillHostile(hostile), 1), empty.origin];

  const live = async (text) => {
    const { paths } = await fillWatched(watched, { text });
    return paths.map((path) => watched.running.app.url + path);
  };
  red = await live("");
  plainUrls.push(...red);
  urls.push(...red, ...(await live(MARKUP + "W".repeat(90))));
}, 120_000);
afterAll(async () => {
  await browser?.close();
  await Promise.all([plain, hostile, empty].map((dashboard) => dashboard?.close()));
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

test.each([320, 760, 1280])("at %i pixels, no page scrolls sideways", async (width) => {
  const page = await browser.newPage({ viewport: { width, height: 700 } });
  for (const url of urls) {
    await page.goto(url);
    const scrollWidth = await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      return document.documentElement.scrollWidth;
    });
    expect({ url, scrollWidth }).toEqual({ url, scrollWidth: width });
  }
});

test("no page breaks its policy or asks another host, and the policy stops a script", async () => {
  const page = await browser.newPage();
  const violations = [];
  const origins = new Set();
  page.on(
    "console",
    (message) => /Content.Security.Policy/.test(message.text()) && violations.push(message.text()),
  );
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  for (const url of urls) {
    await page.goto(url);
    expect(await page.locator("script, [onerror], main img").count()).toBe(0);
  }
  expect(violations).toEqual([]);
  expect(origins).toEqual(
    new Set([plain.origin, hostile.origin, empty.origin, watched.running.app.url]),
  );

  await page.addScriptTag({ content: "document.title = 'ran'" }).catch(() => null);
  expect(await page.title()).not.toBe("ran");
  expect(violations).not.toEqual([]);
});

test.each(["light", "dark"])(
  "in %s, all text has a contrast of 4.5 or more",
  async (colorScheme) => {
    const page = await browser.newPage({ colorScheme });
    for (const url of plainUrls) {
      await page.goto(url);
      expect({ url, ...(await page.evaluate(readColours)) }).toEqual({
        url,
        isDark: colorScheme === "dark",
        faint: [],
      });
    }
  },
);

test("the keyboard alone leads from the home page to a comment, and through a search", async () => {
  const page = await browser.newPage();
  const { tabTo, follow } = keyboardOf(page);
  await page.goto(plain.origin);
  await tabTo(".skip");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").innerText()).toBe(REPO);
  await follow();
  for (const link of ["text=1 year", "main >> text=too_wide", "main >> text=Change 4"]) {
    await tabTo(link);
    await follow();
  }
  expect(await page.locator(".comment").innerText()).toMatch(/^Likely caused by this change/);
  await tabTo(".comment summary");
  await page.keyboard.press("Enter");
  expect(await page.locator(".comment details pre").first().isVisible()).toBe(true);

  await tabTo("[name=q]");
  await page.keyboard.type("windows");
  await follow();
  expect(await page.locator("tbody tr").count()).toBe(2);
});

test("the keyboard alone leads from what is red to a suspect's builds, and into a bar's values", async () => {
  const page = await browser.newPage();
  const { tabTo, follow } = keyboardOf(page);
  await page.goto(red[0]);
  for (const link of ["main >> text=hasPoisonFlags", "text=All its builds"]) {
    await tabTo(link);
    await follow();
  }
  expect(await page.locator("main").innerText()).toMatch(/First build red\s+3/);

  await page.goto(`${plain.origin}/repos/${REPO}/builders`);
  await tabTo("[aria-label='4 this change']");
  await follow();
  expect(await page.locator("tbody tr").count()).toBe(4);
});

test("the period's form chooses another end", async () => {
  const page = await browser.newPage();
  await page.goto(`${plain.origin}/repos/${REPO}?days=7`);
  await page.getByLabel("until").fill("2019-01-07");
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: "Show" }).click(),
  ]);
  expect(await page.locator(".title").innerText()).toContain("1 Jan 2019 to 7 Jan 2019");
});

test("a link to a private page leads through signing in and back, with the token in no address", async () => {
  const options = { repo: "acme/private", isPublic: false };
  await plain.report(1, "2019-03-15T10:00:00Z", crashLog("A secret plan"), options);
  const url = `${plain.origin}/repos/acme/private/threads/1`;
  const page = await browser.newPage();
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));

  await page.goto(url);
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  for (const token of ["mistyped", TOKEN]) {
    await page.getByLabel("Token").fill(token);
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  }
  expect([page.url(), await page.locator("h1").innerText()]).toEqual([url, "Change 1"]);
  expect(await page.evaluate(() => document.cookie)).toBe("");
  expect(asked.join()).not.toContain(TOKEN);

  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: "Sign out" }).click(),
  ]);
  expect((await page.goto(url)).status()).toBe(404);
});

function keyboardOf(page) {
  const tabTo = async (selector) => {
    const target = page.locator(selector).first();
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press("Tab");
      const outline = await target.evaluate(
        (it) => it.matches(":focus") && getComputedStyle(it).outlineStyle,
      );
      if (outline) return expect(outline).toBe("solid");
    }
    throw new Error(`Tab does not reach ${selector}`);
  };
  const follow = () => Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);

  return { tabTo, follow };
}

/** Runs in the page. Luminance and contrast are as WCAG defines them. */
function readColours() {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => {
      const value = part / 255;
      return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? background(element.parentElement) : luminance(colour);
  };
  const faint = [...document.querySelectorAll("body *")].filter((element) => {
    const ends = [luminance(getComputedStyle(element).color), background(element)];
    return (
      element.textContent.trim() && (Math.max(...ends) + 0.05) / (Math.min(...ends) + 0.05) < 4.5
    );
  });
  return {
    isDark: background(document.body) < 0.1,
    faint: faint.map(({ outerHTML }) => outerHTML),
  };
}

test("a whole log that is pasted into the search page finds its failure", async () => {
  const page = await browser.newPage({ viewport: { width: 760, height: 700 } });
  await page.goto(`${plain.origin}/search?repo=${REPO}`);
  await page.getByText("Search with a whole log").click();
  const passed = "PASS: LLVM :: Other/fine.ll (1 of 2)\n".repeat(100);
  await page.getByLabel("A log").fill(passed + crashLog("Élan's lanes overlap"));
  await page.getByRole("button", { name: "Search with this log" }).click();
  await page.waitForURL(/[?&]q=/);

  expect(await page.locator("a.summary").allTextContents()).toEqual([
    expect.stringContaining("lanes overlap"),
  ]);
});
