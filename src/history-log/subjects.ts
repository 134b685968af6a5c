// Works out which change and package a line is about, where its own words leave that open.
import { memoize } from '../core/collections.js';
import { PLAN_FILE } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { changeNames } from '../history/change-folders.js';
import { TOP_PACKAGE } from '../history/packages.js';
import { type Statement, statementsOf } from '../history/statements.js';
import { workingPackages } from '../repo/openspec.js';
import type { Repository } from '../repo/repository.js';

/** The packages and changes that there are in `snapshot`, each looked up when first needed. */
export class Subjects {
  private listing: Promise<string[]> | undefined;
  private readonly namesByPackage = new Map<string, Promise<Set<string>>>();

  constructor(
    private readonly repo: Repository,
    private readonly snapshot: Snapshot,
  ) {}

  packages(): Promise<string[]> {
    this.listing ??= workingPackages(this.repo);
    return this.listing;
  }

  /**
   * `change "c" archived` names no package. If the top `openspec/` has a change "c", it is about that one, and
   * otherwise about any package's. Likewise a plan entry's line, if the top one has a plan.
   */
  async lineParser(): Promise<(line: string) => Statement[]> {
    const namesAtTop = await this.namesIn(TOP_PACKAGE);
    const topHasPlan = (await readIfReadable(this.snapshot, PLAN_FILE)) !== undefined;
    return (line) => {
      const statements = statementsOf(line);
      for (const statement of statements) {
        const isAtTop = statement.entry ? topHasPlan : namesAtTop.has(statement.change ?? '');
        if (isAtTop) statement.package ??= TOP_PACKAGE;
      }
      return statements;
    };
  }

  /** Such a name is an earlier one of some change, or an agent's own words. */
  async namesUnknownChange(statement: Statement): Promise<boolean> {
    if (statement.change === undefined) return false;
    const packages = statement.package === undefined ? await this.packages() : [statement.package];
    for (const folder of packages) {
      if ((await this.namesIn(folder)).has(statement.change)) return false;
    }
    return true;
  }

  async forgetUnknownChange(statement: Statement): Promise<void> {
    if (!(await this.namesUnknownChange(statement))) return;
    statement.change = undefined;
    statement.package = undefined;
  }

  private namesIn(folder: string): Promise<Set<string>> {
    return memoize(this.namesByPackage, folder, () => changeNames(this.snapshot, folder));
  }
}
