// Turns a command's definition into its parser and its help.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { errorMessage, UsageError } from '../core/errors.js';
import type { Repository } from '../repo/repository.js';
import { print } from '../terminal/output.js';

interface Flag {
  /** The name of its value in the help; without one the flag is a switch. */
  value?: string;
  repeatable?: true;
  help: string;
}

type FlagTable = Record<string, Flag>;
type SingleValueOf<F extends Flag> = F extends { value: string } ? string : boolean;
type ValueOf<F extends Flag> = F extends { repeatable: true } ? string[] : SingleValueOf<F>;

interface Invocation<Flags extends FlagTable> {
  repo: Repository;
  flags: { [Name in keyof Flags]?: ValueOf<Flags[Name]> };
  operands: string[];
  /** What follows `--`, if that is there. */
  trailing: string[] | undefined;
}

interface Definition<Flags extends FlagTable> {
  summary: string;
  /** The operands as the help shows them, and how many there may be. */
  operands?: { usage: string; most: number };
  flags: Flags;
  examples: string[];
  /** Calls one operation and prints its result. Resolves to the exit code; nothing means 0. */
  run(invocation: Invocation<Flags>): Promise<number | void>;
}

export interface Command {
  summary: string;
  execute(repo: Repository, name: string, args: readonly string[]): Promise<number>;
}

export function table(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function helpRow([name, { value, repeatable, help }]: [string, Flag]): [string, string] {
  return [value ? `--${name} ${value}` : `--${name}`, repeatable ? `${help} (repeatable)` : help];
}

function helpOf(
  name: string,
  { summary, operands, flags, examples }: Definition<FlagTable>,
): string[] {
  const rows = Object.entries(flags).map(helpRow);
  const usage = [name, operands?.usage, rows.length > 0 && '[options]'].filter(Boolean).join(' ');
  const lines = [`Usage: git handoff ${usage}`, '', `${summary}.`];
  if (rows.length > 0) lines.push('', 'Options:', ...table(rows));
  return [...lines, '', 'Examples:', ...examples.map((example) => `  git handoff ${example}`)];
}

/** `parseArgs` refuses a separate value that starts with a dash, but one such as "- first point" is plainly no flag. */
function withValuesAttached(args: readonly string[], flags: FlagTable): string[] {
  const attached: string[] = [];
  for (const arg of args) {
    const previous = attached.at(-1) ?? '';
    const isValueExpected = previous.startsWith('--') && flags[previous.slice(2)]?.value;
    const isDashedText = arg.startsWith('-') && !/^--[a-z-]+(?:=|$)/.test(arg);
    attached.push(isValueExpected && isDashedText ? `${attached.pop()}=${arg}` : arg);
  }
  return attached;
}

function parse(
  name: string,
  flags: FlagTable,
  args: readonly string[],
): { values: Record<string, unknown>; positionals: string[] } {
  // Loading the parser would be a fiftieth of the time of `status`.
  if (args.length === 0) return { values: {}, positionals: [] };
  const options: NonNullable<ParseArgsConfig['options']> = {
    help: { type: 'boolean', short: 'h' },
  };
  for (const [flag, { value, repeatable = false }] of Object.entries(flags)) {
    options[flag] = { type: value ? 'string' : 'boolean', multiple: repeatable };
  }
  try {
    return parseArgs({ args: withValuesAttached(args, flags), options, allowPositionals: true });
  } catch (error) {
    const [firstSentence] = errorMessage(error).split(/\.\s/);
    throw new UsageError(`${firstSentence}; see \`git handoff ${name} --help\``);
  }
}

export function defineCommand<const Flags extends FlagTable>(
  definition: Definition<Flags>,
): Command {
  async function execute(repo: Repository, name: string, args: readonly string[]): Promise<number> {
    const divider = args.includes('--') ? args.indexOf('--') : args.length;
    const trailing = divider < args.length ? args.slice(divider + 1) : undefined;
    const { values, positionals: operands } = parse(name, definition.flags, args.slice(0, divider));
    if (values.help) {
      print(helpOf(name, definition));
      return 0;
    }
    if (operands.length + (trailing?.length ?? 0) > (definition.operands?.most ?? 0)) {
      throw new UsageError(
        `unexpected argument; quote values that have spaces, and see \`git handoff ${name} --help\``,
      );
    }
    const flags = values as Invocation<Flags>['flags'];
    return (await definition.run({ repo, flags, operands, trailing })) ?? 0;
  }

  return { summary: definition.summary, execute };
}
