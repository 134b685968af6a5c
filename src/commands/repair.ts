import { verdictOf } from '../core/findings.js';
import { HANDOFF_FILE, HANDOFF_FOLDER } from '../core/layout.js';
import { listSome, plural } from '../core/text.js';
import { faultsOf } from '../checks/faults.js';
import { readJournal } from '../store/read-journal.js';
import { unmergedFiles } from '../repo/git-index.js';
import { withWriteLock } from '../repo/lock.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { printVerdict } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { finishArchiving } from '../archive/move.js';
import { copyInMissingTargets } from '../repair/missing-targets.js';
import { resolveHandoff, resolveRecordFiles } from '../repair/stopped-merge.js';
import { refreshIfPossible } from '../handoff-file/write.js';
import { mendBatches } from '../repair/mend-batches.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary:
    'Finish a merge that stopped on these files, and mend torn lines, duplicates and missing targets',
  flags: {},
  examples: ['repair'],
  writes: () => true,
  run: ({ repo }) =>
    withWriteLock(repo, async () => {
      const resolved = repo.inGit
        ? [
            ...(await resolveRecordFiles(repo)),
            ...((await resolveHandoff(repo)) ? [HANDOFF_FILE] : []),
          ]
        : [];
      const conflicted = repo.inGit ? [...(await unmergedFiles(repo)).keys()] : [];
      const undecided = conflicted.filter(
        (path) => path === HANDOFF_FILE || path.startsWith(`${HANDOFF_FOLDER}/`),
      );
      const archived = await finishArchiving(repo);
      const mended = [
        ...(archived > 0 ? [`finished archiving ${plural(archived, 'event')}`] : []),
        ...(await mendBatches(repo, new Set(undecided))),
        ...(await copyInMissingTargets(repo)),
      ];
      // A resolved HANDOFF.md is the index's render, and stays as it was staged unless events were mended since.
      if (
        undecided.length === 0 &&
        (mended.length > 0 || resolved.length === 0) &&
        (await refreshIfPossible(repo))
      )
        mended.push(`rendered ${HANDOFF_FILE}`);

      print([...resolved.map((path) => `resolved and staged ${path}`), ...mended]);
      const faults = faultsOf(await readJournal(repo, await workingSnapshot(repo)));
      await printVerdict(
        'stdout',
        verdictOf(faults, () => true),
      );
      if (undecided.length > 0)
        print(
          `a person must choose in ${listSome(undecided)}: keep one side, remove the markers, and run \`git handoff repair\` again`,
        );
      if (faults.length + undecided.length > 0) return 1;
      if (mended.length > 0) print(`next: git add ${HANDOFF_FOLDER} ${HANDOFF_FILE}, and commit`);
      else if (resolved.length === 0) print('nothing needed repair');
      else
        print(
          `next: ${conflicted.length > 0 ? `resolve ${listSome(conflicted)}, then ` : ''}commit, or continue the rebase or pick`,
        );
      return 0;
    }),
});
