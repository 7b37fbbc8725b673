/** GitHub's times have whole seconds. */
export function timestamp(time: string | number = Date.now()): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}
