/** One expression that matches what any of these does, so that long ones can be written in parts. */
export function anyPattern(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
