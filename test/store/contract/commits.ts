import { findCommits, saveCommits } from "../../../src/store/commits.js";
import { buildUrlsSuspecting, saveSuspects } from "../../../src/store/suspects.js";
import { compileError } from "../sample-store.js";

export const commit = (sha, rest = {}) => ({
  ...{ sha, parent: null, message: "Change it", author: null, number: null, url: null },
  ...{ committedAt: null, files: [], filesComplete: false, ...rest },
});

export function commitsContract(store) {
  test("a commit gains its parent, number and files one by one, and loses none", async () => {
    const { db, repository } = store;
    const fetched = { number: 8, files: [{ path: "a.c" }], filesComplete: true };
    const steps = [
      [{}, { parent: null, number: null }],
      [{ parent: "a" }, { parent: "a", number: null }],
      [{ number: 7 }, { parent: "a", number: 7, files: [] }],
      [fetched, { parent: "a", ...fetched }],
      [{}, { parent: "a", ...fetched }],
    ];
    for (const [news, expected] of steps) {
      await saveCommits(db, repository.id, [commit("b", news)]);
      expect(await findCommits(db, repository.id, ["b"])).toMatchObject([expected]);
    }
  });

  test("a build's suspects follow its range", async () => {
    const { db, repository } = store;
    const { thread } = await store.report(1, compileError("Width"));
    const ranges = [{ a: 11, b: 12 }, { a: 11, b: 12 }, { a: 11, b: 13 }, { a: 11 }, { c: 12 }];
    for (const range of ranges) {
      const suspects = Object.entries(range).map(([sha, number]) => ({ commit: { sha, number } }));
      await saveSuspects(db, thread, suspects);
      for (const number of [11, 12, 13]) {
        const urls = await buildUrlsSuspecting(db, repository.id, number);
        expect(urls).toHaveLength(Object.values(range).includes(number) ? 1 : 0);
      }
    }
  });
}
