// Adds our call to a script of package.json, and takes it out again. The result must mean the same
// to sh, to cmd on Windows and to yarn's own shell.

/** A production install lacks the program. cmd has no `true`, and its `exit` would end the whole script. */
export const PACKAGE_CALL = 'handoff-hooks install --prepare || node -e 0';
/** Set to `.` in a clone that has our alias. */
export const INSTALLED_KEY = 'handoff-hooks.installed';
/** For a project that does not depend on us. It runs `git handoff` where that key is set, and is silent in any other clone. */
export const ALIAS_CALL = `git for-each-repo --config=${INSTALLED_KEY} handoff install --prepare || node -e 0`;

const asFirst = (call: string): string => `(${call}) && `;
const asLast = (call: string): string => ` && (${call})`;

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
export function withCall(script: string, call: string): string {
  if (script.trim() === '') return call;
  const [, commands = script, comment = ''] = WITH_COMMENT.exec(script) ?? [];
  if (commands.trimStart().startsWith('#')) return `${call} ${script}`;
  if (INTRICATE.test(commands)) return asFirst(call) + script;
  return (NEEDS_BRACKETS.test(commands) ? `(${commands})` : commands) + asLast(call) + comment;
}

/** Empty if the call was all there was. */
export function withoutCall(script: string, call: string): string {
  if (script === call || script.startsWith(`${call} `))
    return script.slice(call.length).replace(/^ (?:&& )?/, '');
  const start = script.indexOf(asLast(call));
  if (start < 0) return script.replace(asFirst(call), '');
  const rest = script.slice(start + asLast(call).length);
  return script.slice(0, start).replace(IN_BRACKETS, '$1') + rest;
}
