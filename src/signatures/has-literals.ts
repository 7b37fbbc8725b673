/** The literals that re2js derives from a pattern: one, all of several, or any of several. */
export interface Literals {
  type: number;
  str: string;
  subs: Literals[];
}

const ONE = 1;
const ALL = 2;
const ANY = 3;

/** False only when the pattern cannot match. */
export function hasLiterals(text: string, literals: Literals | null): boolean {
  switch (literals?.type) {
    case ONE:
      return text.includes(literals.str);
    case ALL:
      return literals.subs.every((each) => hasLiterals(text, each));
    case ANY:
      return literals.subs.some((each) => hasLiterals(text, each));
    default:
      return true;
  }
}
