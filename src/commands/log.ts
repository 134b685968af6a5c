import { resolve } from 'node:path';
import { Refusal } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { oneLine, shorten } from '../core/text.js';
import { formatLine, isTag, type Tag, TAGS } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { outcomeFault } from '../history/outcomes.js';
import { readConfig } from '../store/read-config.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { describeSecret, findSecrets, maskSecrets } from '../secrets/scan.js';
import { note } from '../terminal/output.js';
import { writeLines } from '../history-log/write.js';
import { defineCommand, oneOf } from './command.js';

async function record(repo: Repository, tag: Tag, outcome: string): Promise<void> {
  const kept = (await (await workingSnapshot(repo)).version(HANDOFF_FOLDER)) !== undefined;
  const refuseFaults = async (lines: readonly string[], allowed?: string[]): Promise<void> => {
    const [secret] = await findSecrets([oneLine(outcome)], allowed);
    const fault = secret
      ? `the line holds ${describeSecret(secret)}`
      : outcomeFault(tag, oneLine(outcome), lines);
    if (fault) throw new Refusal(`nothing was logged: ${fault}`);
  };
  if (!kept)
    return refuseFaults([]).then(() =>
      note(`nothing was logged, because there is no ${HANDOFF_FOLDER}/ here`),
    );
  return withWriteLock(repo, async () => {
    const working = await workingSnapshot(repo);
    const { options } = await readConfig(working);
    await refuseFaults(allLines(await readLog(working)), options.allowSecrets);
    await writeLines(repo, working, [formatLine(new Date(), tag, outcome)], options);
  });
}

/** Runs the command without a shell, where the user stands: git moves an alias to the top of the work tree. */
async function exitCodeOf([program = '', ...args]: readonly string[]): Promise<number> {
  const [{ execa }, { constants }] = await Promise.all([import('execa'), import('node:os')]);
  const cwd = resolve(process.env.HANDOFF_CALLER_FOLDER ?? '');
  const env = {
    HANDOFF_CALLER_FOLDER: undefined,
    ...(process.env.HANDOFF_CALLER_FOLDER && { GIT_DIR: undefined, GIT_WORK_TREE: undefined }),
  };
  const { exitCode, signal, code } = await execa(program, args, {
    cwd,
    env,
    stdio: 'inherit',
    reject: false,
  });
  if (signal) return 128 + constants.signals[signal];
  if (exitCode === undefined) note(`could not run ${program}: ${code}`);
  return exitCode ?? 127;
}

export default defineCommand({
  summary: 'Add a line to .handoff/HISTORY.md for a transition that no commit shows',
  operands: { usage: '<tag> [<outcome>] [-- <command…>]', most: Infinity },
  flags: {
    check: { value: 'NAME', help: 'what to call the check if it fails (default: the command)' },
    iter: { value: 'N/MAX', help: 'spec-loop: the iteration' },
    mode: { value: 'task|fix', help: 'spec-loop: what the iteration did' },
    verify: { value: 'passed|failed', help: 'spec-loop: how its verification ended' },
  },
  examples: [
    'log spec-verify --check unit-tests -- npm test',
    'log spec-verify "FAILED (lint)"',
    'log spec-loop --iter 3/25 --mode task --verify passed "task 2.1 done"',
  ],
  writes: () => true,
  async run({
    repo,
    flags: { check, iter, mode, verify },
    operands: [tag = '', ...words],
    trailing,
  }) {
    if (!isTag(tag))
      throw new Refusal(
        `${tag ? `unknown tag "${tag}"` : 'log needs a tag'}; the tags are ${TAGS.join(', ')}`,
      );
    if (trailing) {
      if (tag !== 'spec-verify' || !trailing[0] || words.length > 0)
        throw new Refusal('a command goes only in `git handoff log spec-verify -- <command…>`');
      const exitCode = await exitCodeOf(trailing);
      const [name = ''] = await maskSecrets([oneLine(check?.trim() ? check : trailing.join(' '))]);
      await record(repo, tag, exitCode === 0 ? 'PASSED' : `FAILED (${shorten(name, 200)})`);
      return exitCode;
    }
    const text = words.join(' ');
    const withCheck = (result: string): string =>
      check && /^failed$/i.test(result) ? `${result} (${check})` : result;
    if ((iter ?? mode ?? verify) === undefined) return record(repo, tag, withCheck(text));
    if (tag !== 'spec-loop')
      throw new Refusal('--iter, --mode and --verify go with the tag spec-loop');
    if (!/^\d+\/\d+$/.test(iter ?? ''))
      throw new Refusal('--iter takes the iteration and the maximum, such as 3/25');
    const result = withCheck(oneOf('verify', verify, ['passed', 'failed']).toUpperCase());
    return record(
      repo,
      tag,
      `iter ${iter} (${oneOf('mode', mode, ['task', 'fix'])} mode) → verify ${result}${text.trim() ? `, ${text}` : ''}`,
    );
  },
});
