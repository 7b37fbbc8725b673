export interface Answer {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as HTML, anything else as JSON. */
  body?: unknown;
}

export function errorAnswer(status: number, message: string, headers?: Answer["headers"]): Answer {
  const body = { message, documentation_url: "https://docs.github.com/rest", status: `${status}` };
  return { status, headers, body };
}

/** Thrown by a route to end the request with GitHub's form of error. */
export class Refusal extends Error {
  readonly answer: Answer;

  constructor(status: number, message: string, errors?: object[]) {
    super(message);
    this.answer = { status, body: { ...(errorAnswer(status, message).body as object), errors } };
  }
}

export function found<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new Refusal(404, "Not Found");
  return value;
}
