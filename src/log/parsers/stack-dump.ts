import { isChatter } from "../text/chatter.js";
import { causeLines, type Parser } from "./parser.js";
import { isFrame, readFrames, tellingLine } from "./read-frames.js";

const OPENING =
  /PLEASE submit a bug report to |^\s*Stack dump(?::| without symbol names)|^\s*0\.\s+Program arguments: /;
const ENTRY = /^\s*\d+\.\s+(\S.*)$/;
const ARGUMENTS = /^Program arguments: (.*)$/;
const RUNNING_PASS = /^Running pass (?:'(.+?)'|"(.+?)"|(\S+))(?: on |$)/;
const PASS_OPTIONS = /<.*>$/;
const EXCEPTION_CODE = /^\s*Exception Code: 0x/;
const LLVM_HANDLER = /PrintStackTrace|SignalHandler/;
const COMPLAINT = /\b(?:[Ee]rror|[Ff]ailed|[Cc]annot|[Uu]nable|[Ii]nvalid|[Uu]nsupported)\b/;
const SOURCE_POSITION = /^\S+:\d+:\d+(?: <[^>]*>)?: /;
const QUOTED_NAME = / '.*$/;

/** What LLVM's tools print as they crash: the command, what they were doing, and the frames. */
export const stackDump: Parser = {
  cues: [
    "PLEASE submit",
    "Stack dump",
    "Exception Code",
    "Program arguments: ",
    "Running pass ",
    " 0x00",
    "#0 0x",
    "#1 0x",
  ],
  read(text, at, log) {
    const isOpened =
      OPENING.test(text) ||
      (EXCEPTION_CODE.test(text) && isFrame(log.text(at + 1))) ||
      RUNNING_PASS.test(ENTRY.exec(text)?.[1] ?? "");
    if (!isOpened && !isFrame(text)) return null;

    let command, pass, activity, activityLine, commandLine, exceptionLine;
    let end = at;
    for (let index = at; index < Math.min(end + 3, log.end) && !isFrame(log.text(index)); index++) {
      const line = log.text(index);
      const entry = ENTRY.exec(line)?.[1];
      if (EXCEPTION_CODE.test(line)) exceptionLine = index;
      else if (entry === undefined && !OPENING.test(line)) continue;
      end = index + 1;
      if (entry === undefined) continue;
      const running = RUNNING_PASS.exec(entry);
      if (running) pass = (running[1] ?? running[2] ?? running[3])?.replace(PASS_OPTIONS, "");
      if (ARGUMENTS.test(entry)) [command, commandLine] = [ARGUMENTS.exec(entry)?.[1], index];
      else [activity, activityLine] = [entry, index];
    }

    const stack = readFrames(log, end);
    const [frameLine, nextFrameLine] = stack.lines;
    const top = stack.frames[0]?.function;
    const doing = pass
      ? `pass ${pass}`
      : activity?.replace(SOURCE_POSITION, "").replace(QUOTED_NAME, "");
    const place = top ?? doing;
    const opening = log.find(/Stack dump/, at, 3) ?? at;
    // A dump that shows no place says less than a complaint just above it.
    const lastWords =
      COMPLAINT.test(log.text(at - 1)) && !isChatter(log, at - 1) ? at - 1 : undefined;
    return {
      kind: "crash",
      role: isOpened || LLVM_HANDLER.test(text) ? "stack" : "echo",
      lines: place
        ? causeLines(
            activityLine ?? frameLine ?? at,
            frameLine,
            tellingLine(stack),
            exceptionLine,
            nextFrameLine,
          )
        : causeLines(opening, lastWords, commandLine, exceptionLine),
      start: at,
      end: Math.max(stack.end, at + 1),
      message: place ? `crash in ${place}` : "crash",
      frames: stack.frames,
      tool: command?.split(" ", 1)[0],
      pass,
      command,
    };
  },
};
