export class BuildbotError extends Error {
  override readonly name = "BuildbotError";
  /** In epoch milliseconds, when the master said how long to stay away. */
  readonly retryAt: number | null;
  /** Asking again will not help. */
  readonly permanent: boolean;

  constructor(
    message: string,
    { retryAt = null, permanent = false }: { retryAt?: number | null; permanent?: boolean } = {},
  ) {
    super(message);
    this.retryAt = retryAt;
    this.permanent = permanent;
  }
}

export class NotFound extends BuildbotError {}

export class AnswerTooLarge extends BuildbotError {}
