import { HOOKS, type HookName } from '../core/hook-table.js';
import { ConfigFile, isAtLeast } from '../repo/config-file.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { DRIVER_PATHS } from './attributes.js';
import { FIND_HOME } from './runtime.js';
import { INSTALLED_KEY } from './script-text.js';
import { readIfFile, type Step, withDetail } from './steps.js';

const LOCAL_ONLY = 'handoff-hooks.local';
const ALIAS = 'alias.handoff';
/** Followed by a key: the value that the key had before the first install. */
const REPLACED = 'handoff-hooks.replaced.';
const WRITABLE_KEYS = ['merge.handoff*', 'hook.handoff-hooks-*', 'handoff-hooks*', ALIAS];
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

/** The repository's own git config, which all its worktrees share. */
export class GitConfig {
  private constructor(
    private readonly file: ConfigFile,
    private readonly values: Map<string, string>,
    readonly runsConfigHooks: boolean,
  ) {}

  static async open(repo: Repository): Promise<GitConfig> {
    const file = await ConfigFile.open(repo, WRITABLE_KEYS);
    const runsConfigHooks = isAtLeast(await file.supportedGitVersion(), { major: 2, minor: 54 });
    return new GitConfig(file, await file.values(), runsConfigHooks);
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
    const topic = 'the `git handoff` alias';
    return [
      ...this.ensure(topic, ALIAS, `!${FIND_HOME}; sh "$home/hooks/alias"`),
      ...this.ensure(topic, INSTALLED_KEY, '.'),
    ];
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
        const previous = readIfFile(this.file.path) ?? '';
        await this.file.run(args);
        return () => writeAtomically(this.file.path, previous);
      },
    };
  }
}
