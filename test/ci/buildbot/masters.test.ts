import { parseBuildLink, parseMasters } from "../../../src/ci/buildbot/masters.js";

describe("parseMasters", () => {
  test("takes a list as people type it", () => {
    const list = " https://CI.example.org/buildbot , http://127.0.0.1:8010/#/console,\r\n";
    expect(parseMasters(list).map(String)).toEqual([
      "https://ci.example.org/buildbot/",
      "http://127.0.0.1:8010/",
    ]);
    expect(parseMasters("")).toEqual([]);
  });

  test.each([
    ["ci.example.org", '"ci.example.org" is not a URL'],
    ["ci.example.org:8010", '"ci.example.org:8010" is not a URL'],
    ["https://ci.example.org/?page=1", '"https://ci.example.org/?page=1" has a query'],
    ["https://user:password@ci.example.org/", '"https://***@ci.example.org/" holds credentials'],
  ])("names the bad entry %s", (entry, message) => {
    expect(() => parseMasters(`https://good.example.org,${entry}`)).toThrow(message);
  });
});

describe("parseBuildLink", () => {
  const masters = parseMasters("https://ci.example.org/buildbot, https://many.example.org");

  test.each([
    "https://ci.example.org/buildbot/#/builders/30/builds/8082",
    "https://ci.example.org/buildbot/#builders/30/builds/8082",
    "https://ci.example.org/buildbot#/builders/30/builds/8082/",
    "https://CI.example.org:443/buildbot/?from=mail#/builders/30/builds/8082/steps/6/logs/stdio",
  ])("reads %s", (url) => {
    expect(parseBuildLink(url, masters)).toMatchObject({
      builder: 30,
      number: 8082,
      url: "https://ci.example.org/buildbot/#/builders/30/builds/8082",
    });
  });

  test("a listed host covers each master on it", () => {
    const link = parseBuildLink("https://many.example.org/staging/#/builders/1/builds/2", masters);
    expect(link.base).toBe("https://many.example.org/staging/");
  });

  test.each([
    "https://ci.example.org.other.example/buildbot/#/builders/1/builds/2",
    "https://ci.example.org@other.example/buildbot/#/builders/1/builds/2",
    "https://ci.example.org:8443/buildbot/#/builders/1/builds/2",
    "http://ci.example.org/buildbot/#/builders/1/builds/2",
    "https://ci.example.org/buildbot-private/#/builders/1/builds/2",
    "https://ci.example.org/buildbot/../admin/#/builders/1/builds/2",
    "https://ci.example.org/buildbot/..%2Fadmin/#/builders/1/builds/2",
    "https://ci.example.org/buildbot/#/builders/1/builds/2x",
    "https://ci.example.org/buildbot/#/builders/1",
    "not a link",
  ])("refuses %s", (url) => {
    expect(parseBuildLink(url, masters)).toBeNull();
  });
});
