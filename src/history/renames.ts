// Recognises a change under another name, or in another package.
import { memoize } from '../core/collections.js';
import { splitLines } from '../core/text.js';
import type { ChangeFolder } from './change-folders.js';
import type { ChangeReader } from './change-reader.js';

/** Every proposal has the same headings, such as `## Why`. */
const STOCK_HEADING = /^## /;

function sharesHalf(lines: ReadonlySet<string>, others: ReadonlySet<string>): boolean {
  const shared = [...lines].filter((line) => others.has(line)).length;
  return shared > 0 && shared * 2 >= Math.max(lines.size, others.size);
}

/** The changes whose folders went between two snapshots. Each can turn up again once. */
export class GoneChanges {
  private readonly gone: Set<ChangeFolder>;
  private readonly contents = new Map<ChangeFolder, Promise<Set<string>>>();

  constructor(
    gone: readonly ChangeFolder[],
    private readonly reader: ChangeReader,
  ) {
    this.gone = new Set(gone);
  }

  find(isWanted: (change: ChangeFolder) => boolean): ChangeFolder | undefined {
    return [...this.gone].find(isWanted);
  }

  forget(change: ChangeFolder): void {
    this.gone.delete(change);
  }

  /** Takes out the change that `change` was before it was renamed or moved. */
  async takeFormerSelf(change: ChangeFolder): Promise<ChangeFolder | undefined> {
    const identical = this.find(({ version }) => version === change.version);
    const former = identical ?? (await this.findSimilar(change));
    if (former) this.forget(former);
    return former;
  }

  private async findSimilar(change: ChangeFolder): Promise<ChangeFolder | undefined> {
    const namesakes = [...this.gone].filter(({ name }) => name === change.name);
    for (const candidate of new Set([...namesakes, ...this.gone])) {
      if (sharesHalf(await this.contentOf(change), await this.contentOf(candidate)))
        return candidate;
    }
    return undefined;
  }

  /** The lines of its proposal and the texts of its tasks. */
  private contentOf(change: ChangeFolder): Promise<Set<string>> {
    return memoize(this.contents, change, async () => {
      const proposal = splitLines(await this.reader.proposal(change))
        .map((line) => line.trim())
        .filter((line) => !STOCK_HEADING.test(line));
      const tasks = (await this.reader.tasks(change)).map(({ text }) => text);
      return new Set([...proposal, ...tasks].filter(Boolean));
    });
  }
}
