import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { Refusal } from '../core/errors.js';
import { HOOKS } from '../core/hook-table.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { DRIVER_PATHS } from './attributes.js';
import { FIND_HOME } from './runtime.js';
import { readIfFile, type Step } from './steps.js';

const LOCAL_ONLY = 'handoff-hooks.local';
const ALIAS = 'alias.handoff';
/** Followed by a key: the value that the key had before the first install. */
const REPLACED = 'handoff-hooks.replaced.';
const OWN_KEY =
  /^(?:merge\.handoff(?:-events|-history)?\.driver$|merge\.handoff\.recursive$|hook\.handoff-hooks-|handoff-hooks\.)/;

/** A missing command would leave "ours" with no markers, so the fallback is part of the setting. */
function driverCommand(driver: string): string {
  return (
    `${FIND_HOME}; if [ -f "$home/merge-driver/run" ]; then sh "$home/merge-driver/run" ${driver} %O %A %B %L %P %S %X %Y; ` +
    'else echo "handoff-hooks: the runtime is gone; run npx handoff-hooks install" >&2; git merge-file -L ours -L base -L theirs %A %O %B || exit 1; fi'
  );
}

/** Git appends the hook's arguments to the command. */
function fallbackCommand(hook: string): string {
  return `${FIND_HOME}; [ ! -f "$home/hooks/fallback" ] || exec sh "$home/hooks/fallback" ${hook}`;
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
    const { major, minor, installed } = await git.version();
    if (!installed || major * 1000 + minor < 2034)
      throw new Refusal(
        `handoff-hooks needs git 2.34 or newer${installed ? `, and this is ${major}.${minor}` : ''}`,
      );
    const file = join(repo.gitFolders.common, 'config');
    const records = (await git.raw(['config', '--file', file, '--list', '--null']))
      .split('\0')
      .filter(Boolean);
    const values = new Map(
      records.map((record) => [
        record.split('\n', 1)[0] ?? '',
        record.slice(record.indexOf('\n') + 1),
      ]),
    );
    return new GitConfig(git, file, values, major * 1000 + minor >= 2054);
  }

  /** Whether the product was installed with `--local`. */
  get isLocalOnly(): boolean {
    return this.values.has(LOCAL_ONLY);
  }

  /** The user's own `git handoff`, which is never replaced. */
  get hasForeignAlias(): boolean {
    return !(this.values.get(ALIAS)?.includes('handoff-hooks') ?? true);
  }

  plan(localOnly: boolean): Step[] {
    const drivers = 'the merge drivers';
    return [
      ...DRIVER_PATHS.flatMap(({ driver }) =>
        this.ensure(drivers, `merge.${driver}.driver`, driverCommand(driver)),
      ),
      // The driver works out the base of a criss-cross from the events, so the inner merge of the texts is of no use.
      ...this.ensure(drivers, 'merge.handoff.recursive', 'binary'),
      ...(this.hasForeignAlias
        ? []
        : this.ensure('the `git handoff` alias', ALIAS, `!${FIND_HOME}; sh "$home/hooks/alias"`)),
      ...(this.runsConfigHooks ? HOOKS : []).flatMap((hook) =>
        Object.entries({ command: fallbackCommand(hook), event: hook }).flatMap(([name, value]) =>
          this.ensure(
            'config-based hooks, which step in wherever no hook file calls the runtime',
            `hook.handoff-hooks-${hook}.${name}`,
            value,
          ),
        ),
      ),
      ...(localOnly
        ? this.ensure('the note that this install changes no tracked file', LOCAL_ONLY, 'true')
        : []),
    ];
  }

  planRemoval(): Step[] {
    const topic = 'the merge drivers, the alias and other git config';
    const own = [...this.values.keys()].filter(
      (key) => OWN_KEY.test(key) || (key === ALIAS && !this.hasForeignAlias),
    );
    return [
      ...own.map((key) => this.edit(topic, ['--unset-all', key])),
      ...own
        .filter((key) => key.startsWith(REPLACED))
        .map((key) => this.edit(topic, [key.slice(REPLACED.length), this.values.get(key) ?? ''])),
    ];
  }

  private ensure(topic: string, key: string, value: string): Step[] {
    const current = this.values.get(key);
    if (current === value) return [];
    const isFirstInstall = !this.values.has('merge.handoff-events.driver');
    return [
      ...(current !== undefined && isFirstInstall && key !== ALIAS
        ? [this.edit(topic, [REPLACED + key, current])]
        : []),
      this.edit(topic, ['--replace-all', key, value]),
    ];
  }

  private edit(topic: string, args: string[]): Step {
    return {
      topic,
      apply: async () => {
        const previous = readIfFile(this.file) ?? '';
        await this.git.raw(['config', '--file', this.file, ...args]).catch((error: Error) => {
          throw new Refusal(`git config failed, so nothing was changed: ${error.message.trim()}`);
        });
        return () => writeAtomically(this.file, previous);
      },
    };
  }
}
