/** The App reads its checked-in table of weights, so other weights stand in that for a while. */
export function withWeights<Table extends object, T>(
  table: Table,
  weights: Partial<Table>,
  work: () => T,
): T {
  const original = { ...table };
  Object.assign(table, weights);
  const result = work();
  Object.assign(table, original);
  return result;
}
