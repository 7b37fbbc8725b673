import { locationOf, oneLine, type Finding } from "../finding.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const BUILD_ERROR = anyPattern(
  /^\s*(?:#\d+ ERROR: |(?:ERROR: |Error: (?:buildx failed with: ERROR: )?)?(?:failed to build: )?(?:target \S+ )?failed to solve: )(.+)/,
  /^\s*(?:docker: )?Error response from daemon: (.+)|^\s*((?:COPY|ADD) failed: .+|(?:toomanyrequests|OCI runtime \w+ failed): .+)/,
);
/** A `RUN` line failed, and its own output says why. */
const COMMAND_FAILED = /did not complete successfully|executor failed running/;
const UNREACHABLE =
  /Too Many Requests|toomanyrequests|rate limit|\b50[0234] [A-Z]|i\/o timeout|handshake timeout|no such host|connection re[sf]|Client\.Timeout|unexpected EOF/;
const BAD_INPUT =
  /not found|parse error|unknown instruction|manifest unknown|pull access denied|no match for platform|COPY failed|no such file/;
const MISSING =
  /"\/?([^"]+)": not found|\/([\w.-]+:[\w.-]+): not found|manifest for (\S+) not found|([\w.-]+:[\w.-]+): pull access denied|pull access denied for ([\w./-]+)/;
const PLACE = /^(\S*(?:Docker|Container)file\S*):(\d+)$/;
/** BuildKit prints a step's error as it happens, and again under the Dockerfile's lines. */
const REPEAT_REACH = 60;

const buildError: Parser = {
  cues: [
    " ERROR: ",
    "failed to solve",
    "from daemon",
    "COPY failed",
    "ADD failed",
    "toomanyrequests",
    "OCI runtime",
  ],
  read(text, at, log) {
    const message = BUILD_ERROR.exec(text)?.slice(1).find(Boolean);
    if (!message || /no space left/i.test(message)) return null;
    const isRepeated =
      text.startsWith("#") && log.find(/failed to solve: /, at + 1, REPEAT_REACH) !== undefined;
    const found = { ...oneLine(at), message, tool: "docker" };
    if (isRepeated || COMMAND_FAILED.test(message))
      return { ...found, kind: "unknown", role: "echo" };
    const kind = kindOf(message);
    if (!kind) return null;
    const place = kind === "configure-error" ? log.findAbove(PLACE, at, 20) : undefined;
    const name = MISSING.exec(message)?.slice(1).find(Boolean);
    return {
      ...found,
      kind,
      role: "cause",
      location: locationOf(...log.captures(PLACE, place)),
      symbols: name ? [name] : [],
    };
  },
};

function kindOf(message: string): Finding["kind"] | undefined {
  if (UNREACHABLE.test(message)) return "infrastructure";
  return BAD_INPUT.test(message) ? "configure-error" : undefined;
}

export const docker: Toolchain = { parsers: [buildError] };
