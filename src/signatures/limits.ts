// RE2 takes time in proportion to program size times text length, so these caps bound a match.
export const MAX_PATTERN_LENGTH = 500;
export const MAX_PROGRAM_SIZE = 500;
export const MAX_TEXT_LENGTH = 4000;
/** For all signatures on one failure together. */
export const MAX_STEPS = MAX_PROGRAM_SIZE * MAX_TEXT_LENGTH;

export const MAX_CAPTURE_LENGTH = 200;
export const MAX_EXAMPLES = 10;
export const MAX_EXAMPLE_LENGTH = 10_000;
