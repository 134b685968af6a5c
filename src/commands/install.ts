import { dirname, relative } from 'node:path';
import { Refusal } from '../core/errors.js';
import { filterOnJournal, planTrackedAttributes } from '../install/attributes.js';
import { keptFolderOf } from '../install/hook-files.js';
import { HUSKY_GAP } from '../install/husky.js';
import { planJournalFiles } from '../install/journal-files.js';
import { manualInstructions, planHooksAndDrivers, type GitSetup, readGitSetup } from '../install/plan.js';
import { applySteps, topicsOf } from '../install/steps.js';
import type { Repository } from '../repo/repository.js';
import { uncommittedFiles } from '../repo/working-tree.js';
import { nameProgram, note, print } from '../terminal/output.js';
import { makeJournalFolders } from '../recording/starter-files.js';
import { defineCommand } from './command.js';

async function nextSteps(
  repo: Repository,
  { config, folder, localOnly }: GitSetup,
  trunk: string | undefined,
): Promise<string[]> {
  const hookFolders =
    folder.kind === 'husky' || folder.kind === 'tracked'
      ? [relative(repo.root, folder.kind === 'husky' ? dirname(folder.path) : folder.path)]
      : [];
  const candidates = [
    '.gitattributes',
    '.handoff',
    '.handoffrc.json',
    'HANDOFF.md',
    ...hookFolders.flatMap((path) => [path, keptFolderOf(path)]),
  ];
  const changed = localOnly ? [] : await uncommittedFiles(repo, candidates);
  const toCommit = candidates.filter((candidate) =>
    changed.some((path) => path === candidate || path.startsWith(`${candidate}/`)),
  );
  return [
    ...(config.hasForeignAlias
      ? ['Your own `git handoff` alias is kept, so run commands as `npx handoff-hooks <command>`.']
      : []),
    ...(folder.kind === 'husky' && !config.runsConfigHooks ? [`Note: ${HUSKY_GAP}.`] : []),
    ...(trunk
      ? []
      : [
          'Hosts run no merge drivers, so pull requests conflict on HANDOFF.md there: `git handoff install --trunk main` avoids that.',
        ]),
    ...(toCommit.length > 0 ? [`Next: git add ${toCommit.join(' ')} && git commit`] : []),
    `${toCommit.length > 0 ? 'Then' : 'Next'}: \`git handoff status\` shows what is open, and \`git handoff add --help\` how to record work. Each clone runs this install once.`,
  ];
}

export default defineCommand({
  summary:
    'Set up the hooks, the merge drivers and the `git handoff` alias in this clone; run it again to upgrade',
  flags: {
    'dry-run': { help: 'only say what would be done' },
    local: { help: 'change no tracked file, now or in later runs' },
    adopt: { help: 'move a hand-written HANDOFF.md to .handoff/archive/ and generate one' },
    trunk: {
      value: 'BRANCH',
      help: 'change the generated files on this branch only, so that pull requests never conflict',
    },
  },
  examples: ['install', 'install --trunk main', 'install --local --dry-run'],
  writes: (flags) => !flags['dry-run'],
  async run({ repo, flags }) {
    const setup = await readGitSetup(repo, flags.local);
    if ((await repo.git(['rev-parse', '--is-inside-work-tree'])) !== 'true')
      throw new Refusal('install needs a work tree; run it in a checkout');
    const journal = await planJournalFiles(repo, {
      adopt: flags.adopt,
      trunk: flags.trunk,
      localOnly: setup.localOnly,
    });
    const steps = [
      ...planHooksAndDrivers(repo, setup, true),
      ...(setup.localOnly ? [] : planTrackedAttributes(repo)),
      ...journal.steps,
    ];
    const filter = await filterOnJournal(repo);
    if (filter) {
      note(
        `the "${filter}" filter does not apply to the journal once this is installed, so it is committed as plain text; \`git add --renormalize .handoff HANDOFF.md\` converts what is committed already`,
      );
    }
    if (!flags['dry-run']) {
      await applySteps(steps);
      if (journal.startsJournal) makeJournalFolders(repo);
      if (!setup.config.hasForeignAlias) nameProgram('git handoff');
    }
    print(
      steps.length > 0
        ? [
            flags['dry-run'] ? 'Would set up:' : 'Set up:',
            ...topicsOf(steps).map((topic) => `  ${topic}`),
          ]
        : 'Everything is installed and up to date.',
    );
    const manual = manualInstructions(setup);
    if (manual.length > 0) print(manual);
    else if (steps.length > 0 && !flags['dry-run'])
      print(await nextSteps(repo, setup, journal.trunk));
    return manual.length > 0 ? 1 : 0;
  },
});
