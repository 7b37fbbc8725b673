import { startPostgres } from "../support/postgres.js";

/** One server for a file's tests. The object is filled in before the first of them. */
export function usePostgres() {
  const postgres = {} as Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => void Object.assign(postgres, await startPostgres()));
  afterAll(() => postgres.close?.());
  return postgres;
}
