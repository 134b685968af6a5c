// The install keeps every filter off the journal, since the hooks read it as git stores it.
// For a filter that encrypts, that would publish what a team means to hide.
import type { Finding } from '../core/findings.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';

/** Such as git-crypt, transcrypt's `crypt`, git-agecrypt, sops and strongbox. */
const ENCRYPTS = /crypt|sops|gpg|pgp|strongbox|vault|ssl|^(?:git-)?age$/i;
/** `filter=x`, or `filter=`, `-filter` or `!filter`, which name none. */
const FILTER = /\s(?:filter=(\S*)|[-!]filter)(?=\s|$)/;
/** As in .gitattributes.example. */
const OUR_LINE = ' -filter -ident ';
/** Where git looks for the journal's attributes. The deeper folder wins. */
const FOLDERS = ['', `${HANDOFF_FOLDER}/`];
const SAMPLES = [`${EVENTS_FOLDER}/2026-01/batch.jsonl`, HISTORY_FILE, HANDOFF_FILE];

const AS_GIT_MATCHES = { dot: true, posix: true, nonegate: true, nobrace: true, noextglob: true };

interface Rule {
  folder: string;
  line: number;
  pattern: string;
  filter: string | undefined;
}

async function filterRulesIn(snapshot: Snapshot, folder: string): Promise<Rule[]> {
  const lines = splitLines(textOf(await readIfReadable(snapshot, `${folder}.gitattributes`)));
  return lines.flatMap((text, index) => {
    const [pattern = ''] = text.trim().split(/\s/, 1);
    const setting = FILTER.exec(text);
    // Git applies a pattern that ends in a slash to no file.
    if (!setting || /^#|\/$/.test(pattern) || text.includes(OUR_LINE)) return [];
    return [{ folder, line: index + 1, pattern, filter: setting[1] }];
  });
}

function encrypts({ filter }: Rule): boolean {
  return ENCRYPTS.test(filter ?? '');
}

/** The rule by which git would encrypt a part of the journal, but for the install. */
export async function encryptionFindings(snapshot: Snapshot): Promise<Finding[]> {
  const rules = (await Promise.all(FOLDERS.map((each) => filterRulesIn(snapshot, each)))).flat();
  if (!rules.some(encrypts)) return [];
  const { default: picomatch } = await import('picomatch');
  function covers({ folder, pattern }: Rule, path: string): boolean {
    const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
    return picomatch.isMatch(path, folder + glob, AS_GIT_MATCHES);
  }
  const deciding = SAMPLES.map((path) => rules.findLast((rule) => covers(rule, path)));
  const rule = deciding.find((each) => each && encrypts(each));
  if (!rule) return [];
  return [
    {
      rule: 'secret',
      path: `${rule.folder}.gitattributes`,
      line: rule.line,
      message: `the ${rule.filter} filter is meant to encrypt the journal, which handoff-hooks stores as plain text`,
      fix: `to allow that, add the lines "/${HANDOFF_FOLDER}/** -filter" and "/${HANDOFF_FILE} -filter" below; to keep it encrypted, do without the hooks (\`git handoff uninstall\`)`,
    },
  ];
}
