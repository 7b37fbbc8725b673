import { anyPattern } from "./text/patterns.js";

const MASK = "***";

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[^]){0,16000})(-----END)?/g;
const KEY_MATERIAL = /[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=\s*$)/g;
// With no end in sight, the lines after a key's first may be any others.
const FULL_KEY_LINE = /[A-Za-z\d+/=]{60,}/g;
// The body of a key whose first line was cut off: DER in base64, or OpenSSH's own format.
const HEADLESS_KEY = /(?<![\w+/])(?:MII|b3BlbnNzaC1rZXk)[A-Za-z\d+/]{48,}/g;
const TOKEN_FORMS = anyPattern(
  /gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|(?:xox[a-z]|xapp)-[\w-]{10,}/,
  /(?:npm|hf)_[A-Za-z\d]{30,}|pypi-[\w-]{50,}|[sr]k_live_\w{16,}|sk-[\w-]{32,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
);
const TOKEN = new RegExp(String.raw`(?<![\w-])(?:${TOKEN_FORMS.source})`, "g");
const SLACK_WEBHOOK = /(hooks\.slack\.com\/services\/)[\w/]+/g;
const URL_CREDENTIALS = /(:\/\/)(?:[^\s/:@]{0,256}:[^\s/]{1,512}|[^\s/:@]{20,256})(?=@)/g;
const AUTHORIZATION =
  /(authorization["']?[:=][ \t]{0,4}["']?(?:(?:basic|bearer|token) )?|\bbearer (?=[\w.~+/=-]{20}))[^\s"']+/gi;
const SECRET_VALUE = String.raw`(?:"[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'&=][^\s"'&]*)`;
const SECRET_NAME =
  "(?:token|password|passwd|passphrase|secret|(?:api|access|private|secret)[_-]?key)";
// No spaces around `=`, as `Token = Lex.next()` is source code.
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME}(?:=|": ?(?="))|--${SECRET_NAME} )${SECRET_VALUE}`,
  "gi",
);

// Most text is short names, which one test can pass through.
const MAY_HOLD_SECRET = anyPattern(/[=@ "]|[Nn]'?:/, HEADLESS_KEY, TOKEN, SLACK_WEBHOOK);

/** Replaces tokens, keys and passwords, in linear time and keeping the number of lines. */
export function maskSecrets(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return text
    .replace(PRIVATE_KEY, maskKey)
    .replace(HEADLESS_KEY, MASK)
    .replace(TOKEN, MASK)
    .replace(SLACK_WEBHOOK, `$1${MASK}`)
    .replace(URL_CREDENTIALS, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`)
    .replace(ASSIGNMENT, `$1${MASK}`);
}

function maskKey(_: string, begin: string, body: string, end: string | undefined): string {
  return begin + body.replace(end ? KEY_MATERIAL : FULL_KEY_LINE, MASK) + (end ?? "");
}
