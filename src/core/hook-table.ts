// What the shell entry points expect. Any other code means that Node or the program failed.
export const DONE = 0;
/** A hook blocks, or a driver has written conflict markers. */
export const STOP = 10;
/** pre-commit lets the commit through without vouching for it; a driver asks for git's text merge. */
export const PASS_ON = 11;
