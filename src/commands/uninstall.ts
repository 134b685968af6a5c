import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { clearKeptFolder } from '../install/hook-files.js';
import { planRemoval, shimFolders, readGitSetup } from '../install/plan.js';
import { runtimeFolder } from '../install/runtime.js';
import { applySteps, topicsOf } from '../install/steps.js';
import { CACHE_FOLDER } from '../cache/cache.js';
import { SAVED_FOLDER } from '../repo/saved-copies.js';
import { linkedGitFolders } from '../repo/worktrees.js';
import { print } from '../terminal/output.js';
import { PENDING_LINES } from '../history-log/pending-lines.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Put the hooks, git config and attributes back as they were; the journal stays',
  flags: {},
  examples: ['uninstall'],
  writes: () => true,
  async run({ repo }) {
    const setup = await readGitSetup(repo);
    const steps = planRemoval(repo, setup);
    await applySteps(steps);
    for (const folder of shimFolders(repo, setup)) await clearKeptFolder(folder);
    const { common } = repo.gitFolders;
    const removed = [
      ...topicsOf(steps),
      ...(existsSync(runtimeFolder(repo)) ? ['the runtime and its caches'] : []),
    ];
    for (const folder of [
      runtimeFolder(repo),
      ...[common, ...linkedGitFolders(repo)].flatMap((own) => [
        join(own, CACHE_FOLDER),
        join(own, PENDING_LINES),
        join(own, 'handoff-hooks-approved'),
      ]),
    ])
      rmSync(folder, { recursive: true, force: true });
    print(
      removed.length > 0
        ? [
            'Removed:',
            ...removed.map((topic) => `  ${topic}`),
            'The journal and HANDOFF.md are kept. If teammates still use handoff-hooks, do not commit the changes to tracked files: `git restore` them.',
          ]
        : 'handoff-hooks is not installed here.',
    );
    if (existsSync(join(common, SAVED_FOLDER)))
      print(`Saved copies are kept in ${relative(repo.root, join(common, SAVED_FOLDER))}/.`);
  },
});
