// Scanners such as gitleaks and secretlint know vendors' tokens by their shape. Most secrets in a
// build log have no shape, and show only by what stands before them, so these rules go by both.
import { anyOf, anyPattern } from "./text/patterns.js";

const MASK = "***";

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[^]){0,16000})(-----END)?/g;
const KEY_MATERIAL = /[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=\s*$)/g;
// With no end in sight, the lines after a key's first may be any others.
const FULL_KEY_LINE = /[A-Za-z\d+/=]{60,}/g;
// The body of a key whose first line was cut off: DER in base64, or OpenSSH's own format.
const HEADLESS_KEY = /(?<![\w+/])(?:MII|b3BlbnNzaC1rZXk)[A-Za-z\d+/]{48,}/g;
const TOKEN_FORMS = anyPattern(
  /gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|cbt|ptt)-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  /(?:xox[a-z]|xapp)-[\w-]{10,}|SG\.[\w-]{16,}\.[\w-]{16,}|hv[sb]\.[\w-]{20,}|AGE-SECRET-KEY-\w+/,
  /(?:npm|hf|bkua|do[opr]_v1|shp(?:at|ss))_[A-Za-z\d]{30,}|pypi-[\w-]{50,}|dckr_pat_[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}|sk-[\w-]{32,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
);
const TOKEN = new RegExp(String.raw`(?<![\w-])(?:${TOKEN_FORMS.source})`, "g");

/** A name that ends in one of these holds a secret. A new one needs a stem in `MAY_HOLD_SECRET`. */
const NAME = anyPattern(
  /token|pass(?:word|wd|phrase)|secret|credentials?|(?:store|key)pass|_auth/,
  /(?:api|access|private|secret|account|signing|license|encryption|master|deploy|auth)[_.-]?key/,
).source;
/** Compilers have passes and keys too, so these count only at the end of a variable in capitals. */
const SHOUTED_NAME =
  /(?:(?:DB|SQL|PG|USER|ADMIN|ROOT|SMTP|MAIL|FTP|SSH|PROXY|REDIS|REGISTRY|DOCKER|GPG|STORE|KEY|CERT|AUTH)_?(?:PASS|PW)|[A-Z\d]_(?:PWD|PAT|KEY))/
    .source;
const QUOTED = String.raw`"[^"\n]{1,512}"|'[^'\n]{1,512}'`;
const VALUE = String.raw`(?:${QUOTED}|(?!\*{3})[^\s"'&=>][^\s"'&]*)`;
/** After a colon, a word is as likely to be prose or a type: `invalid token: expected`, `token: string`. */
const RANDOM_WORD = /(?=[^\s"']{0,200}[\d!@#$%^&*+/])[^\s"'<({[`][^\s"',;]{5,}(?<![:)])/.source;
const COMMAND_WORDS = String.raw`(?: [^\s|;&]{1,200}){0,12}?`;

/** In each, the first group stays and the rest of the match is the secret. */
const AFTER_CONTEXT: Record<string, RegExp> = {
  webhook: /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  userInUrl: /(:\/\/)(?:[^\s/:@]{0,256}:[^\s/]{1,512}|[^\s/:@]{20,256})(?=@)/g,
  signedUrl: /([?&;](?:sig|(?:x-(?:amz|goog)-)?signature|key|auth|pwd|pass|jwt)=)[^\s"'&;]+/gi,
  authorization:
    /(authorization["']?[:=][ \t]{0,4}["']?(?:(?:basic|bearer|token) )?|\bbearer (?=[\w.~+/=-]{20}))[^\s"']+/gi,
  header: new RegExp(
    String.raw`((?:(?:\bx-[\w-]{0,40}|\bprivate-|\bjob-|-H ["'][\w-]{0,40})(?:${NAME}|auth|key)|\b(?:set-)?cookie(?=: *[\w.-]+=)): *)[^\s"'][^"'\n]*`,
    "gi",
  ),
  // No spaces around `=`, as `Token = Lex.next()` is source code. CMake puts a type before it.
  assignment: new RegExp(
    String.raw`((?:${NAME})(?: ?=> ?|(?::[A-Z]{4,13})?=)|--(?:[\w-]{0,30}-)?(?:${NAME}) (?!-))${VALUE}`,
    "gi",
  ),
  variable: new RegExp(String.raw`(${SHOUTED_NAME}(?::[A-Z]{4,13})?=)${VALUE}`, "g"),
  field: new RegExp(
    String.raw`((?:${NAME}|(?<=["'])auth)\\?["'](?::| =>) ?)(?:${QUOTED}|\\"[^"\n]{1,512}")`,
    "gi",
  ),
  quotedSetting: new RegExp(
    String.raw`((?:pass(?:word|wd|phrase)|secret|[\w.-](?:${NAME})|api_?key)(?::| =) +)(?:"[^"\s]{6,512}"|'[^'\s]{6,512}')`,
    "gi",
  ),
  password:
    /(pass(?:word|wd|phrase): +)(?!(?:str|string|none|null|required|is|must|no|not|invalid|too|cannot|permission)\b)[^\s"'{<[]\S*/gi,
  setting: new RegExp(String.raw`((?:${NAME})(?::| =) +)${RANDOM_WORD}(?![^\s"',;])`, "gi"),
  shoutedSetting: new RegExp(String.raw`((?:${SHOUTED_NAME}|_TOKEN|_SECRET): +)[^\s$]\S*`, "g"),
  element: new RegExp(String.raw`(<\w{0,30}(?:${NAME})>)[^<\n]{1,512}(?=</)`, "gi"),
  netrc: /(\blogin \S{1,200} password )\S+/g,
  userFlag: new RegExp(
    String.raw`(\bcurl${COMMAND_WORDS} (?:-[a-zA-Z]{0,5}u|--(?:proxy-)?user)[ =]?["']?[^\s:"']{0,200}:)[^\s"']+`,
    "g",
  ),
  passwordFlag: new RegExp(
    String.raw`((?:\b(?:login|sshpass|twine upload|(?:unlock|create)-keychain)${COMMAND_WORDS} -p ?|\bmysql\w*${COMMAND_WORDS} -p|\bredis-cli${COMMAND_WORDS} -a | -(?:store|key)pass | -pass(?:in|out)? pass:))${VALUE}`,
    "g",
  ),
};

/**
 * Each rule above needs one of these stems, and most lines hold none. Grouping them by their first
 * letter makes the test three times as fast.
 */
const MAY_HOLD_SECRET = anyOf(
  {
    c: /c(?:redential|ookie|url)/,
    p: /p(?:ass(?:w|phrase|=|:(?!:)|(?<= pass):)|(?:wd?|at)[=:])/,
    s: /s(?:ecret|torepass|shpass|ig(?:nature)?[=:])/,
    t: /t(?:oken|wine upload)/,
    others: /key|auth|jwt|bearer|:\/\/[^\s/]{1,769}@|hooks|login|mysql|redis/,
  },
  "i",
);

/** Replaces tokens, keys and passwords, in linear time and keeping the number of lines. */
export function maskSecrets(text: string): string {
  const masked = text
    .replace(PRIVATE_KEY, maskKey)
    .replace(HEADLESS_KEY, MASK)
    .replace(TOKEN, MASK);
  if (!MAY_HOLD_SECRET.test(masked)) return masked;
  return masked.replace(/^.+$/gm, (line) =>
    MAY_HOLD_SECRET.test(line) ? maskByContext(line) : line,
  );
}

function maskByContext(line: string): string {
  return Object.values(AFTER_CONTEXT).reduce((text, form) => text.replace(form, `$1${MASK}`), line);
}

function maskKey(_: string, begin: string, body: string, end: string | undefined): string {
  return begin + body.replace(end ? KEY_MATERIAL : FULL_KEY_LINE, MASK) + (end ?? "");
}
