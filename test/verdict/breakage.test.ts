import { followersAmong } from "../../src/decide/breakage.js";

const suspect = (blame = "unclear", rule?) => ({ blame, evidence: rule ? [{ rule }] : [] });

function streak(name, suspects, { isRepeatable = true, isAttached = false, end = null } = {}) {
  return { name, isAttached, end, review: { suspects, isRepeatable, isRangeWhole: true } };
}

const leaders = ["a", "b", "c"].map((name) => streak(name, [suspect("this-change")]));
const followers = (other) => followersAmong([other, ...leaders]).map(({ name }) => name);

test("a builder with a wider range follows the three that know most", () => {
  const suspects = [suspect(), suspect("not-this-change", "out-of-reach")];
  expect(followers(streak("wide", suspects))).toEqual(["wide"]);
});

test.each([
  ["stands on a pull request", [suspect(), suspect()], { isAttached: true }],
  ["may be a flake", [suspect(), suspect()], { isRepeatable: false }],
  ["clears a suspect for now", [suspect(), suspect("not-this-change", "recurs")], {}],
])("one that %s is still judged after each build", (_, suspects, options) => {
  expect(followers(streak("wide", suspects, options))).toEqual([]);
});

test("builders that are green again do not speak for one that is red", () => {
  const ended = leaders.map((each) => ({ ...each, end: { number: 9 } }));
  expect(followersAmong([streak("wide", [suspect(), suspect()]), ...ended])).toEqual([]);
});
