/** A header is looked for this far into a message, which leaves room for a mail's own headers. */
const HEAD_LENGTH = 16_384;
const LINE_BREAK = /[ \t]*\r?\n[ \t>]*/g;

export function headOf(message: string): string {
  return message.slice(0, HEAD_LENGTH);
}

/** A pattern whose every space also matches a line break with quoting, as mail clients re-wrap. */
export function wrapped(source: string): RegExp {
  return new RegExp(source.replaceAll(" ", String.raw`[\s>]{1,20}`), "i");
}

/** One field of a header, on one line and without its backticks. */
export function unwrap(field: string | undefined): string | null {
  return field?.replace(LINE_BREAK, " ").replaceAll("`", "").trim() || null;
}

export function splitProjects(field: string | undefined): string[] | null {
  const projects = unwrap(field)?.match(/[^\s,]+/g);
  return projects ?? null;
}
