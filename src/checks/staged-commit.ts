// What stops a commit.
import { type Finding, isInvalid, placeOf, type Verdict } from '../core/findings.js';
import type { Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import type { JournalFacts } from '../journal/journal.js';
import { isStopped } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { compareWithParents } from './faults.js';
import { type Edit, newSecretsIn } from './new-secrets.js';

/** A merge, a pick or a rebase may bring a reference without its target, and its author cannot help that. */
async function carriesOthersWork(repo: Repository): Promise<boolean> {
  return repo.hasState('MERGE_MSG') || repo.hasState('SQUASH_MSG') || isStopped(repo);
}

/** The places of the lines that no parent has in that file. */
function newLinesIn(edits: readonly Edit[]): Set<string> {
  const places = new Set<string>();
  for (const { path, before, after } of edits) {
    const old = new Set(before.flatMap((bytes) => splitLines(textOf(bytes))));
    splitLines(textOf(after)).forEach((text, index) => {
      if (!old.has(text)) places.add(placeOf({ path, line: index + 1 }));
    });
  }
  return places;
}

function blocksCommit(finding: Finding, ownLines: ReadonlySet<string>): boolean {
  if (finding.rule === 'unknown-reference') return ownLines.has(placeOf(finding));
  return isInvalid(finding);
}

export async function checkStagedCommit(
  repo: Repository,
  journal: JournalFacts,
  parents: readonly Snapshot[],
  edits: readonly Edit[],
): Promise<Verdict> {
  const hasUnknownReference = journal.findings.some(({ rule }) => rule === 'unknown-reference');
  const answersForReferences = hasUnknownReference && !(await carriesOthersWork(repo));
  const ownLines = answersForReferences ? newLinesIn(edits) : new Set<string>();
  const { errors, warnings } = await compareWithParents(repo, journal, parents, (finding) =>
    blocksCommit(finding, ownLines),
  );
  const secrets = await newSecretsIn(edits, journal.options.allowSecrets);
  return { errors: [...errors, ...secrets], warnings };
}
