// The hooks store the journal as plain text, which a team that encrypts it must not get unasked.
import assert from 'node:assert/strict';
import { setupOf } from './support/machine.ts';
import { describe } from './support/suite.ts';

const ALLOWED = '/.handoff/** -filter\n/HANDOFF.md -filter\n';

describe('an encrypted journal', {
  'stops the install, until plain text is allowed'(sandbox) {
    const rules = [
      ['.gitattributes', '.handoff/** filter=git-crypt diff=git-crypt'],
      ['.gitattributes', '*\tfilter=crypt'],
      ['.gitattributes', '*.jsonl filter=sops'],
      ['.handoff/.gitattributes', 'events/** filter=git-agecrypt'],
    ];
    for (const [index, [path, rule]] of rules.entries()) {
      const repo = sandbox.bare(`repo${index}`);
      repo.write(path, `# Private\r\n${rule}\r\n`);
      const before = setupOf(repo);
      repo.tryCli('install').exits(2, /\.gitattributes:2: .* meant to encrypt the journal/);
      assert.deepEqual(setupOf(repo), before);
      repo.append(path, path === '.gitattributes' ? ALLOWED : '* -filter\n');
      repo.cli('install');
    }
  },

  'stops a commit of events if the rule comes after the install, and no other'(sandbox) {
    const repo = sandbox.installed();
    repo.append(
      '.gitattributes',
      ['secrets/**', '*.key', '*.[!mj]*', '/']
        .map((files) => `${files} filter=git-crypt\n`)
        .join(''),
    );
    repo.record('public');
    repo.append('.gitattributes', '.handoff/** filter=git-crypt\n');
    repo.commit();
    repo.event('private');
    repo.tryCommit().fails(/meant to encrypt the journal/);
    repo.tryCli('doctor').exits(0, /meant to encrypt the journal/);
  },
});
