import { parseArgs } from 'node:util';
import { errorMessage, Refusal } from '../core/errors.js';
import { refuseIfReadOnly } from '../repo/read-only.js';
import type { Repository } from '../repo/repository.js';
import { print } from '../terminal/output.js';

interface Flag {
  /** The name of its value in the help; without one the flag is a switch. */
  value?: string;
  repeatable?: true;
  help: string;
}

type ValueOf<F extends Flag> = F extends { repeatable: true }
  ? string[]
  : F extends { value: string }
    ? string
    : boolean;

interface Invocation<Flags extends Record<string, Flag>> {
  repo: Repository;
  flags: { [Name in keyof Flags]?: ValueOf<Flags[Name]> };
  operands: string[];
  /** What follows `--`, if that is there. */
  trailing: string[] | undefined;
}

interface Definition<Flags extends Record<string, Flag>> {
  summary: string;
  /** The operands as the help shows them, and how many there may be. */
  operands?: { usage: string; most: number };
  flags: Flags;
  examples: string[];
  /** Whether this call writes, and is therefore refused under HANDOFF_READONLY. */
  writes?(flags: Invocation<Flags>['flags']): boolean;
  /** Resolves to the exit code; nothing means 0. */
  run(invocation: Invocation<Flags>): Promise<number | void>;
}

export interface Command {
  summary: string;
  execute(repo: Repository, name: string, args: readonly string[]): Promise<number>;
}

export const AGENT_FLAG = {
  value: 'NAME',
  help: 'who is writing (default: $HANDOFF_AGENT)',
} as const;
export const REV_FLAG = {
  value: 'REV',
  help: 'read a commit instead of the working tree',
} as const;
export const JSON_FLAG = { help: 'print JSON' } as const;

export function agentFrom(flag: string | undefined): {
  name: string;
  model?: string;
  session?: string;
} {
  const { HANDOFF_AGENT, HANDOFF_MODEL: model, HANDOFF_SESSION: session } = process.env;
  const name = flag ?? HANDOFF_AGENT;
  if (!name?.trim())
    throw new Refusal('say who is writing: pass --agent <name> or set HANDOFF_AGENT');
  return { name, ...(model?.trim() && { model }), ...(session?.trim() && { session }) };
}

export function countFrom(flag: string, text: string | undefined): number | undefined {
  if (text !== undefined && !/^0*[1-9]\d*$/.test(text))
    throw new Refusal(`--${flag} takes a whole number above 0, not "${text}"`);
  return text === undefined ? undefined : Number(text);
}

export function oneOf<Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((each) => each === text?.toLowerCase());
  if (!choice)
    throw new Refusal(
      `--${flag} takes one of ${choices.join(', ')}${text === undefined ? '' : `, not "${text}"`}`,
    );
  return choice;
}

export function table(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function helpOf(
  name: string,
  { summary, operands, flags, examples }: Definition<Record<string, Flag>>,
): string[] {
  const rows = Object.entries(flags).map(
    ([flag, { value, repeatable, help }]) =>
      [`--${flag}${value ? ` ${value}` : ''}`, help + (repeatable ? ' (repeatable)' : '')] as const,
  );
  return [
    `Usage: git handoff ${[name, operands?.usage, rows.length > 0 && '[options]'].filter(Boolean).join(' ')}`,
    '',
    `${summary}.`,
    ...(rows.length > 0 ? ['', 'Options:', ...table(rows)] : []),
    '',
    'Examples:',
    ...examples.map((example) => `  git handoff ${example}`),
  ];
}

/** `parseArgs` refuses a separate value that starts with a dash, but one such as "- first point" is plainly no flag. */
function withValuesAttached(args: readonly string[], flags: Record<string, Flag>): string[] {
  const attached: string[] = [];
  for (const arg of args) {
    const previous = attached.at(-1) ?? '';
    if (
      previous.startsWith('--') &&
      flags[previous.slice(2)]?.value &&
      arg.startsWith('-') &&
      !/^--[a-z-]+(?:=|$)/.test(arg)
    )
      attached.push(`${attached.pop()}=${arg}`);
    else attached.push(arg);
  }
  return attached;
}

export function defineCommand<const Flags extends Record<string, Flag>>(
  definition: Definition<Flags>,
): Command {
  const options = Object.fromEntries(
    Object.entries(definition.flags).map(([name, { value, repeatable }]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple: repeatable ?? false } as const,
    ]),
  );

  function parse(
    name: string,
    args: readonly string[],
  ): { values: Record<string, unknown>; positionals: string[] } {
    try {
      return parseArgs({
        args: withValuesAttached(args, definition.flags),
        options: { ...options, help: { type: 'boolean', short: 'h' } },
        allowPositionals: true,
      });
    } catch (error) {
      throw new Refusal(
        `${errorMessage(error).split(/\.\s/)[0]}; see \`git handoff ${name} --help\``,
      );
    }
  }

  async function execute(repo: Repository, name: string, args: readonly string[]): Promise<number> {
    const divider = args.indexOf('--');
    const { values, positionals: operands } = parse(
      name,
      divider < 0 ? args : args.slice(0, divider),
    );
    if (values.help) {
      print(helpOf(name, definition));
      return 0;
    }
    const trailing = divider < 0 ? undefined : args.slice(divider + 1);
    const most = definition.operands?.most ?? 0;
    const surplus = operands[most] ?? (most === Infinity ? undefined : trailing?.[0]);
    if (surplus !== undefined)
      throw new Refusal(
        `unexpected argument; quote values that have spaces, and see \`git handoff ${name} --help\``,
      );
    const flags = values as Invocation<Flags>['flags'];
    if (definition.writes?.(flags)) refuseIfReadOnly();
    return (await definition.run({ repo, flags, operands, trailing })) ?? 0;
  }

  return { summary: definition.summary, execute };
}
