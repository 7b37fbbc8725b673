import { errorAnswer, type Answer } from "./answer.js";
import { quotaHeaders } from "./quotas.js";

export interface Fault {
  /**
   * `hang` holds the request until the fault is lifted, and then lets it go on. `cut` sends the
   * real answer's headers and half of its body.
   */
  does: Answer | "drop" | "hang" | "cut";
  /** The request takes effect first, so only its answer is lost or late. */
  afterEffect?: boolean;
  /** The request takes effect this many milliseconds later, whatever it was answered. */
  effectAfter?: number;
}

export const faults = {
  status: (status: number, rest: Omit<Answer, "status"> = {}): Fault => ({
    does: { ...errorAnswer(status, "Injected fault"), ...rest },
  }),
  primaryRateLimit: (seconds: number): Fault => {
    const quota = { limit: 5000, remaining: 0, resetAt: Date.now() + seconds * 1000 };
    return { does: errorAnswer(403, "API rate limit exceeded", quotaHeaders(quota)) };
  },
  /** GitHub does not always say how long to wait. */
  secondaryRateLimit: (seconds?: number): Fault => ({
    does: errorAnswer(
      403,
      "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
      seconds === undefined ? {} : { "retry-after": String(seconds) },
    ),
  }),
  missingPermission: { does: errorAnswer(403, "Resource not accessible by integration") },
  down: { does: { status: 503, body: "<html><body>No server is available.</body></html>" } },
  drop: { does: "drop" },
  cutShort: { does: "cut" },
  hang: { does: "hang" },
  writeThen502: { does: errorAnswer(502, "Server Error"), afterEffect: true },
  writeThenDrop: { does: "drop", afterEffect: true },
  /** GitHub still works on the request, and the webhook that it causes is lost. */
  late: (fault: Fault, effectAfter: number): Fault => ({ ...fault, effectAfter }),
  writeThenHang: { does: "hang", afterEffect: true },
} satisfies Record<string, Fault | ((...args: never[]) => Fault)>;
