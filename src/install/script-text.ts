// Adds our call to a script of package.json, and takes it out again. The result must mean the same
// to sh, to cmd on Windows and to yarn's own shell.

/** A production install lacks the program. cmd has no `true`, and its `exit` would end the whole script. */
const CALL = 'handoff-hooks install --prepare || node -e 0';
const FIRST = `(${CALL}) && `;
const LAST = ` && (${CALL})`;

/** One line of commands, and the comment after them. A quote might hide the `#`. */
const WITH_COMMENT = /^([^#'"\n]*[^#'"\s\\])(\s+#.*)$/;
/** What we cannot safely follow or put in brackets. In cmd, a `cd` outlasts the brackets. */
const INTRICATE = /[#()\\\r\n]|<<|\b(?:cd|pushd)\b/;
/** After these, a plain `&&` would not always get to us, or would be a syntax error. */
const NEEDS_BRACKETS = /[|;]|(?<!&)&(?!&)|\b(?:exit|exec)\b/;
const IN_BRACKETS = /^\(([^()]*)\)$/;

/** Also true of a call that the team wrote itself. */
export function callsInstall(script: string): boolean {
  return /\bhandoff-hooks(?:@\S+)? +install\b/.test(WITH_COMMENT.exec(script)?.[1] ?? script);
}

/** The call goes last where it can, since the script may run a tool that replaces hook files. */
export function withCall(script: string): string {
  if (script.trim() === '') return CALL;
  const [, commands = script, comment = ''] = WITH_COMMENT.exec(script) ?? [];
  if (commands.trimStart().startsWith('#')) return `${CALL} ${script}`;
  if (INTRICATE.test(commands)) return FIRST + script;
  return (NEEDS_BRACKETS.test(commands) ? `(${commands})` : commands) + LAST + comment;
}

/** Empty if the call was all there was. */
export function withoutCall(script: string): string {
  if (script === CALL || script.startsWith(`${CALL} `))
    return script.slice(CALL.length).replace(/^ (?:&& )?/, '');
  const start = script.indexOf(LAST);
  if (start < 0) return script.replace(FIRST, '');
  return script.slice(0, start).replace(IN_BRACKETS, '$1') + script.slice(start + LAST.length);
}
