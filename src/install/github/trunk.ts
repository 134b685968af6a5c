import { Refusal } from '../../core/errors.js';
import { isOffTrunk } from '../../repo/head.js';
import { defaultBranches, tipsOf } from '../../repo/refs.js';
import type { Repository } from '../../repo/repository.js';
import { workingSnapshot } from '../../repo/working-tree.js';
import { readConfig } from '../../store/read-config.js';

export async function configuredTrunk(repo: Repository): Promise<string | undefined> {
  return (await readConfig(await workingSnapshot(repo))).options.trunk;
}

/** The trunk for `--github`. The checked-out branch is no safe guess: it may be the one that proposes the set-up. */
export async function defaultTrunk(repo: Repository): Promise<string> {
  for (const branch of await defaultBranches(repo, await configuredTrunk(repo))) {
    const isCheckedOut = !(await isOffTrunk(repo, branch));
    if (isCheckedOut || (await tipsOf(repo, branch)).length > 0) return branch;
  }
  throw new Refusal(
    'the default branch is not known here; name it, as in `git handoff install --github --trunk develop`',
  );
}
