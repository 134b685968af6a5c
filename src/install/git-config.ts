import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { errorMessage, Refusal } from '../core/errors.js';
import { HOOKS, type HookName } from '../core/hook-table.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { DRIVER_PATHS } from './attributes.js';
import { FIND_HOME } from './runtime.js';
import { readIfFile, type Step, withDetail } from './steps.js';

const LOCAL_ONLY = 'handoff-hooks.local';
const ALIAS = 'alias.handoff';
/** Followed by a key: the value that the key had before the first install. */
const REPLACED = 'handoff-hooks.replaced.';
const OWN_KEY =
  /^(?:merge\.handoff(?:-events|-history)?\.driver$|merge\.handoff\.recursive$|hook\.handoff-hooks-|handoff-hooks\.)/;

export function configHookSection(hook: HookName): string {
  return `hook.handoff-hooks-${hook}`;
}

/** A missing command would leave "ours" with no markers, so the fallback is part of the setting. */
function driverCommand(driver: string): string {
  return (
    `${FIND_HOME}; if [ -f "$home/merge-driver/run" ]; then sh "$home/merge-driver/run" ${driver} %O %A %B %L %P %S %X %Y; ` +
    'else echo "handoff-hooks: the runtime is gone; run npx handoff-hooks install" >&2; git merge-file -L ours -L base -L theirs %A %O %B || exit 1; fi'
  );
}

/** Git appends the hook's arguments to the command. */
function fallbackCommand(hook: HookName): string {
  return `${FIND_HOME}; [ ! -f "$home/hooks/fallback" ] || exec sh "$home/hooks/fallback" ${hook}`;
}

interface Version {
  major: number;
  minor: number;
}

function isAtLeast({ major, minor }: Version, wanted: Version): boolean {
  return major === wanted.major ? minor >= wanted.minor : major > wanted.major;
}

async function supportedVersionOf(git: SimpleGit): Promise<Version> {
  const need = 'handoff-hooks needs git 2.34 or newer';
  // On Windows simple-git throws when there is no git.
  const version = await git.version().catch(() => undefined);
  if (!version?.installed) throw new Refusal(`${need}, and none on PATH could be run`);
  if (isAtLeast(version, { major: 2, minor: 34 })) return version;
  throw new Refusal(`${need}, and this is ${version.major}.${version.minor}`);
}

async function readValues(git: SimpleGit, file: string): Promise<Map<string, string>> {
  const listing = await git.raw(['config', '--file', file, '--list', '--null']);
  const values = new Map<string, string>();
  for (const record of listing.split('\0').filter(Boolean)) {
    const [key = '', ...lines] = record.split('\n');
    values.set(key, lines.join('\n'));
  }
  return values;
}

/** The repository's own git config, which all its worktrees share. */
export class GitConfig {
  private constructor(
    private readonly git: SimpleGit,
    private readonly file: string,
    private readonly values: Map<string, string>,
    readonly runsConfigHooks: boolean,
  ) {}

  static async open(repo: Repository): Promise<GitConfig> {
    const { simpleGit } = await import('simple-git');
    const git = simpleGit({
      baseDir: repo.root,
      unsafe: { allowUnsafeConfigPaths: true },
      allowConfig: ['merge.handoff*', 'hook.handoff-hooks-*', 'handoff-hooks*', ALIAS],
      completion: { onClose: true, onExit: false },
    });
    const runsConfigHooks = isAtLeast(await supportedVersionOf(git), { major: 2, minor: 54 });
    const file = join(repo.gitFolders.common, 'config');
    return new GitConfig(git, file, await readValues(git, file), runsConfigHooks);
  }

  /** Whether the product was installed with `--local`. */
  get isLocalOnly(): boolean {
    return this.values.has(LOCAL_ONLY);
  }

  /** The user's own `git handoff`, which is never replaced. */
  get hasForeignAlias(): boolean {
    const alias = this.values.get(ALIAS);
    return alias !== undefined && !alias.includes('handoff-hooks');
  }

  planDrivers(): Step[] {
    const topic = 'the merge drivers';
    return [
      ...DRIVER_PATHS.flatMap(({ driver }) =>
        this.ensure(topic, `merge.${driver}.driver`, driverCommand(driver)),
      ),
      // The driver works out the base of a criss-cross from the events, so the inner merge of the texts is of no use.
      ...this.ensure(topic, 'merge.handoff.recursive', 'binary'),
    ];
  }

  planAlias(): Step[] {
    if (this.hasForeignAlias) return [];
    return this.ensure('the `git handoff` alias', ALIAS, `!${FIND_HOME}; sh "$home/hooks/alias"`);
  }

  planHooks(): Step[] {
    if (!this.runsConfigHooks) return [];
    const topic = 'config-based hooks';
    const steps = HOOKS.flatMap((hook) => [
      ...this.ensure(topic, `${configHookSection(hook)}.command`, fallbackCommand(hook)),
      ...this.ensure(topic, `${configHookSection(hook)}.event`, hook),
    ]);
    return withDetail('which step in wherever no hook file calls the runtime', steps);
  }

  planLocalOnly(): Step[] {
    return this.ensure('the note that this install changes no tracked file', LOCAL_ONLY, 'true');
  }

  planRemoval(): Step[] {
    const topic = 'the merge drivers, the alias and other git config';
    const own = [...this.values].filter(([key]) => this.isOwnKey(key));
    const replaced = own.filter(([key]) => key.startsWith(REPLACED));
    return [
      ...own.map(([key]) => this.edit(topic, ['--unset-all', key])),
      ...replaced.map(([key, value]) => this.edit(topic, [key.slice(REPLACED.length), value])),
    ];
  }

  private isOwnKey(key: string): boolean {
    return key === ALIAS ? !this.hasForeignAlias : OWN_KEY.test(key);
  }

  private ensure(topic: string, key: string, value: string): Step[] {
    const current = this.values.get(key);
    if (current === value) return [];
    const write = this.edit(topic, ['--replace-all', key, value]);
    const isFirstInstall = !this.values.has('merge.handoff-events.driver');
    const isUsersValue = current !== undefined && isFirstInstall && key !== ALIAS;
    return isUsersValue ? [this.edit(topic, [REPLACED + key, current]), write] : [write];
  }

  private edit(topic: string, args: string[]): Step {
    return {
      topic,
      apply: async () => {
        const previous = readIfFile(this.file) ?? '';
        try {
          await this.git.raw(['config', '--file', this.file, ...args]);
        } catch (error) {
          throw new Refusal(
            `git config failed, so nothing was changed: ${errorMessage(error).trim()}`,
          );
        }
        return () => writeAtomically(this.file, previous);
      },
    };
  }
}
