import { Refusal } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { faultsOf } from '../checks/faults.js';
import { readJournal, refuseInvalid } from '../store/read-journal.js';
import { unmergedFiles } from '../repo/git-index.js';
import { isStopped, requireCommit } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { warn } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { commitOwnFiles, refuseUncommittedSecrets, syncWorkingTree } from '../operations/sync.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary:
    'Do now what the hooks would: validate, render, fold fragments and log missed transitions',
  flags: {
    since: {
      value: 'REV',
      help: 'look for missed transitions after this commit (default: the one that installed handoff-hooks)',
    },
    commit: { help: 'commit .handoff/ and HANDOFF.md, and nothing else, if they changed' },
  },
  examples: ['sync', 'sync --commit'],
  writes: () => true,
  async run({ repo, flags }) {
    if ((await (await workingSnapshot(repo)).version(HANDOFF_FOLDER)) === undefined)
      return print(`nothing to sync: there is no ${HANDOFF_FOLDER}/ here`);
    const since = flags.since === undefined ? undefined : await requireCommit(repo, flags.since);
    if (flags.commit && ((await unmergedFiles(repo)).size > 0 || (await isStopped(repo)))) {
      throw new Refusal(
        'a merge, pick or rebase is under way; finish it first, with `git handoff repair` if it stopped on these files',
      );
    }
    const done = await withWriteLock(repo, async () => {
      const journal = await readJournal(repo, await workingSnapshot(repo));
      refuseInvalid(journal, 'nothing was synced');
      if (repo.inGit) await refuseUncommittedSecrets(repo, journal);
      await warn(faultsOf(journal));
      return syncWorkingTree(repo, journal, since);
    });
    print(done);
    // Outside the lock, because the commit runs the hooks.
    const committed = flags.commit && (await commitOwnFiles(repo));
    if (committed) print(`committed ${await repo.git(['rev-parse', '--short', 'HEAD'])}`);
    else if (done.length === 0) print('everything is in sync');
  },
});
