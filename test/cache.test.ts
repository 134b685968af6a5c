import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { scanFolder, versionOf } from '../src/repo/folder-scan.ts';
import { PROJECT, refsIn } from './support/checkout.ts';
import {
  closedBranches,
  event,
  journals,
  journalsWithClaims,
  linesOf,
  runs,
} from './support/events.ts';
import { describe } from './support/suite.ts';

const { readJournal, reduce, render, renderHandoff, status } = await import('../dist/index.cjs');
const FIXED_TIME = new Date('2026-01-01');

function lay(repo, events, pathOf) {
  if (repo.has('.handoff/events')) repo.remove('.handoff/events');
  events.forEach((each, index) =>
    repo.append(`.handoff/events/${pathOf(each, index)}.jsonl`, linesOf([each])),
  );
}

const byMonth = ({ ts }, index) => `${ts.slice(0, 7)}/${index % 3}`;
const cacheFiles = (repo) =>
  ['.git/handoff-hooks-cache', '.git/worktrees/side/handoff-hooks-cache']
    .map((folder) => repo.path(folder))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));

/** Outside git nothing is cached, and the library reads every event, with no digest in between. */
async function uncachedRender({ home }, repo) {
  home.sh(`rm -rf copy; mkdir copy; cp -R "${repo.path('.handoff')}" copy`);
  return render(await readJournal(home.path('copy')));
}

const DISTURBANCES = {
  append: (repo, choice, step) =>
    repo.append(
      `.handoff/events/2026-0${1 + (choice % 4)}/0.jsonl`,
      linesOf([event(`new${step}`, { type: 'validation', resolves: [`e${choice}`] })]),
    ),
  'edit in place, same size and time'(repo, choice, step) {
    const file = repo.path('.handoff/events/2026-01/edited.jsonl');
    writeFileSync(
      file,
      linesOf([event('edited', { summary: `version ${step + 10}`, ts: '2026-01-01T00:00:00Z' })]),
    );
    utimesSync(file, FIXED_TIME, FIXED_TIME);
  },
  commit: (repo) => repo.commit('x', '--allow-empty', '--no-verify'),
  'flip a byte': (repo, choice, step, main) =>
    cacheFiles(main).forEach((file) =>
      writeFileSync(file, readFileSync(file, 'utf8').replace('about e', 'about X')),
    ),
  truncate: (repo, choice, step, main) =>
    cacheFiles(main).forEach((file) =>
      writeFileSync(file, readFileSync(file).subarray(0, choice * 9)),
    ),
  'another version': (repo, choice, step, main) =>
    cacheFiles(main).forEach((file) => writeFileSync(file, `0${readFileSync(file, 'utf8')}`)),
};

describe('the cache', {
  async 'the render depends on the set of events, not on their order, files or folders'(sandbox) {
    const repo = sandbox.installed();
    await fc.assert(
      fc.asyncProperty(journals(160), async (events) => {
        lay(repo, events, byMonth);
        const expected = await uncachedRender(sandbox, repo);
        assert.equal(repo.cli('render', '--stdout'), expected);
        lay(repo, [...events, events[0]].reverse(), (_, index) => `deep/${index % 5}/${index % 2}`);
        assert.equal(
          repo.with({ TZ: 'Asia/Kolkata', LC_ALL: 'tr_TR.UTF-8' }).cli('render', '--stdout'),
          expected,
        );
      }),
      { ...runs(20), endOnFailure: true },
    );
  },

  async 'nothing that happens to the files or the cache changes a result, in two worktrees at once'(
    sandbox,
  ) {
    const main = sandbox.installed();
    lay(
      main,
      fc.sample(
        journals(120).filter((events) => events.length > 90),
        runs(1),
      )[0],
      byMonth,
    );
    main.commit();
    main.git('worktree', 'add', '--quiet', '../side');
    const worktrees = [main, main.in('../side')];
    const names = Object.keys(DISTURBANCES);
    const steps = fc.sample(
      fc.noBias(fc.tuple(fc.constantFrom(...names, names[1]), fc.nat(1), fc.nat(80))),
      runs(24),
    );
    for (const [step, [name, which, choice]] of [
      ...steps,
      ...names.map((each) => [each, 0, 5]),
      [names[1], 0, 0],
      [names[1], 0, 0],
    ].entries()) {
      DISTURBANCES[name](worktrees[which], choice, step, main);
      const renders = await Promise.all(
        worktrees.map((repo) => repo.start('git', ['handoff', 'render', '--stdout'])),
      );
      for (const [index, repo] of worktrees.entries())
        assert.equal(renders[index].stdout, await uncachedRender(sandbox, repo), name);
      if (name === 'commit')
        assert.equal(
          worktrees[which].cli('render', '--stdout', '--rev', 'HEAD'),
          renders[which].stdout,
        );
    }
    assert.notDeepEqual(cacheFiles(main), []);
  },

  'a journal large enough for a second thread still shows an edit and a new file'(sandbox) {
    const repo = sandbox.installed();
    for (let index = 0; index < 2100; index++)
      repo.write(`.handoff/events/2025-00/${index}.txt`, '');
    for (let month = 1; month < 10; month++)
      repo.write(`.handoff/events/2025-0${month}/x.jsonl`, linesOf([event(`a${month}`)]));
    repo.cli('render');
    repo.replace('.handoff/events/2025-09/x.jsonl', '"a9"', '"z9"');
    repo.write('.handoff/events/2025-00/new.jsonl', linesOf([event('added')]));
    assert.deepEqual(refsIn(repo.cli('render', '--stdout')).slice(0, 2), ['added', 'z9']);
  },

  async 'the second thread is in the build, and gives the versions that the first would'(sandbox) {
    const folders = ['a', 'b'].map((name) => sandbox.home.path(name));
    // An empty folder and one with only a subfolder have versions that no clock affects.
    sandbox.home.sh('mkdir -p a b/inner');
    const { port1, port2: port } = new MessageChannel();
    const worker = new Worker(join(PROJECT, 'dist/scan-thread.cjs'), {
      workerData: { folders, port },
      transferList: [port],
    });
    await once(worker, 'exit');
    assert.deepEqual(
      folders.map(() => receiveMessageOnPort(port1)?.message),
      folders.map((folder) => [folder, versionOf(scanFolder(folder))]),
    );
    assert.ok(sandbox.installed().has('.git/handoff-hooks/dist/scan-thread.cjs'));
  },

  async 'the condensed journal has the state of the complete one, with claims and priorities'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.write('.handoff/config.json', '{"version": 1, "max_recent_events_in_markdown": 1}');
    await fc.assert(
      fc.asyncProperty(journalsWithClaims(140), async (events) => {
        lay(repo, events, byMonth);
        const complete = await readJournal(repo.folder);
        const expected = reduce(complete);
        // At this time no claim is old yet.
        const condensed = await status(repo.folder, {}, { now: () => FIXED_TIME });
        for (const list of Object.keys(expected)) assert.deepEqual(condensed[list], expected[list]);
        assert.equal(repo.cli('render', '--stdout'), render(complete));
      }),
      { ...runs(40), endOnFailure: true },
    );
  },

  async "one digest for a commit's older months gives the render of the complete journal"(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoff/config.json', '{"version": 1, "max_recent_events_in_markdown": 3}');
    const monthOf = ({ id }) => Number(id.slice(1)) % 7;
    await fc.assert(
      fc.asyncProperty(journalsWithClaims(200), fc.nat(12), async (events, rarity) => {
        // A reference from the newest months to a closed event needs the separate digests, so most journals have few.
        const keepsRefs = (each, index) => monthOf(each) < 5 || index % 13 > rarity;
        const thinned = events.map((each, index) =>
          keepsRefs(each, index) ? each : { ...each, resolves: undefined },
        );
        lay(repo, thinned, (each) => `2026-0${monthOf(each) + 1}/all`);
        repo.withoutHooks.commit('journal', '--allow-empty');
        const expected = render(await readJournal(repo.folder));
        const fromCommit = async () =>
          (await renderHandoff(repo.folder, { rev: 'HEAD', dryRun: true })).text;
        assert.equal(await fromCommit(), expected, 'as it is made');
        assert.equal(await fromCommit(), expected, 'from the cache');
      }),
      { ...runs(60), endOnFailure: true },
    );
    assert.ok(
      readdirSync(repo.path('.git/handoff-hooks-cache')).some((name) => name.includes('older')),
    );
  },

  async 'leaving closed branches out of that digest changes nothing in the render'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoff/config.json', '{"version": 1, "max_recent_events_in_markdown": 3}');
    const seen = { omitted: 0, enough: 0, notEnough: 0 };
    await fc.assert(
      fc.asyncProperty(closedBranches(), async (months) => {
        const folderOf = new Map(months.flatMap((events, n) => events.map((each) => [each, n])));
        lay(repo, months.flat(), (each) => `2026-0${folderOf.get(each) + 1}/all`);
        repo.withoutHooks.commit('journal', '--allow-empty');
        const expected = render(await readJournal(repo.folder));
        const fromCommit = async () =>
          (await renderHandoff(repo.folder, { rev: 'HEAD', dryRun: true })).text;
        assert.equal(await fromCommit(), expected, 'as it is made');

        // The full digest is made again only if the abridged one is not enough.
        const cached = (purpose) =>
          cacheFiles(repo).find((name) => name.includes(`digest.${purpose}.older`));
        rmSync(cached('state'));
        assert.equal(await fromCommit(), expected, 'from the cache');
        seen[cached('state') ? 'notEnough' : 'enough']++;
        if (/"omittedDecisions":[1-9]/.test(readFileSync(cached('render'), 'utf8'))) seen.omitted++;
      }),
      { ...runs(50), endOnFailure: true },
    );
    assert.ok(
      Object.values(seen).every((count) => count >= 5),
      JSON.stringify(seen),
    );
  },

  'a damaged code cache is made anew'(sandbox) {
    const repo = sandbox.installed();
    const expected = repo.git('handoff', 'status');
    const folder = repo.path('.git/handoff-hooks/dist/code-cache');
    for (const name of readdirSync(folder))
      writeFileSync(join(folder, name), readFileSync(join(folder, name)).fill(7, 2000, 9000));
    assert.equal(repo.git('handoff', 'status'), expected);
  },
});
