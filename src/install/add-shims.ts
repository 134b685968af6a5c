// Puts our shim into each hook file. A shell script stays where it is, so git and every other tool
// find what they would find without us.
import { basename, dirname, join } from 'node:path';
import { HOOKS, type HookName } from '../core/hook-table.js';
import type { Repository } from '../repo/repository.js';
import { toRawText } from './block-files.js';
import { withBlock, withoutBlock } from './blocks.js';
import { Draft, type DraftFile, plainFile, type Reason } from './draft.js';
import { findShims, repeatsHookFile, runsLegacyHook, type ShimFile } from './find-shims.js';
import type { GitSetup } from './git-setup.js';
import { gitPathOf, type HooksFolder, isBelow, isShared, scriptsFolderOf } from './hooks-folder.js';
import { isFolderOfHusky8 } from './husky.js';
import { equipKeptFolder, finishDraft, freeKeptPath, keptVersionsOf } from './kept-hooks.js';
import { isLefthookBackup, sourcesOurShim } from './lefthook.js';
import { isPreksFile } from './prek.js';
import {
  actsAsHusky,
  interpreterLineFor,
  isOnlyShim,
  type Role,
  type Shim,
  shimIn,
  shimText,
} from './shim.js';
import { isExecutable, type Step } from './steps.js';

const EXECUTABLE = 0o755;
const SHELL_LINE = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?|\S*\/)(?:ba|da|a|k|z)?sh(?:\s|$)/;

/** Such as `exec python3 "$0" "$@"`: the rest of the file is in another language. */
const HANDS_ITSELF_ON = /\bexec\b.*\s"?\$\{?0\}?"?(?:\s|$)/m;
/** Such as `tail -n +4 "$0" | python3`, which more lines at the top would break. Without quotes, `$0` is mostly awk's. */
const READS_ITSELF = /\b(?:awk|cat|dd|head|perl|ruby|sed|tail)\b.*[\s<=]"\$\{?0\}?"(?:\s|$)/m;

export function hookTopic(hook: HookName): string {
  return `the ${hook} hook`;
}

/** Git gives a file without an interpreter line to sh. */
function isShellScript({ text, isLink }: DraftFile): boolean {
  if (isLink || text.includes('\0')) return false;
  if (HANDS_ITSELF_ON.test(text) || READS_ITSELF.test(text)) return false;
  return SHELL_LINE.test(text) || !text.startsWith('#!');
}

/** The edits for one hook in one folder. */
class ShimWriter {
  private readonly folder: HooksFolder;
  private readonly scripts: string;
  private readonly hookFile: string;
  private readonly reason: Reason;

  constructor(
    private readonly repo: Repository,
    private readonly draft: Draft,
    private readonly setup: GitSetup,
    private readonly hook: HookName,
  ) {
    this.folder = setup.folder;
    this.scripts = scriptsFolderOf(this.folder);
    this.hookFile = join(this.scripts, hook);
    this.reason = { topic: hookTopic(hook) };
  }

  write(): void {
    this.bringBackOrphan();
    for (const shim of this.shims()) this.renew(shim);
    const text = this.draft.textOf(this.hookFile);
    const runsLegacy = runsLegacyHook(text) && !this.passesOverLegacyHook();
    const target = runsLegacy ? `${this.hookFile}.legacy` : this.hookFile;
    const isServed = shimIn(this.draft.textOf(target))?.hook === this.hook || sourcesOurShim(text);
    if (!isServed) this.addTo(target);
  }

  private shims(): ShimFile[] {
    return findShims(this.repo, this.draft, this.scripts, this.hook);
  }

  private passesOverLegacyHook(): boolean {
    return this.setup.hasOldPrek && isPreksFile(this.draft.textOf(this.hookFile));
  }

  /** husky 9 gives any file to sh. Git leaves out one that is not executable, and that must stay so. */
  private canTakeShim(file: DraftFile | undefined): boolean {
    if (!file || file.isLink) return false;
    return this.folder.kind === 'husky' || (isShellScript(file) && isExecutable(file.mode));
  }

  /** A kept hook whose stand-in was deleted. */
  private bringBackOrphan(): void {
    const [kept] = keptVersionsOf(this.draft, this.scripts, this.hook);
    if (!kept || this.draft.get(this.hookFile)) return;
    if (this.shims().every((shim) => shim.kept !== kept))
      this.draft.move(kept, this.hookFile, this.reason);
  }

  private renew({ path, role, kept }: ShimFile): void {
    const text = this.draft.textOf(path);
    if (kept) return this.renewStandIn(path, kept);
    const neverRuns =
      isLefthookBackup(path) || (path.endsWith('.legacy') && this.passesOverLegacyHook());
    if (neverRuns && isOnlyShim(text)) return this.draft.set(path, undefined, this.reason);
    if (repeatsHookFile(this.draft, path, this.hookFile)) return this.makeOwnFile(path);
    if (role === 'owner' || role === 'stand-in') return this.putShim(path, 'owner');
    if (role === 'call' && isOnlyShim(text)) return this.makeOwnFile(path);
    this.addTo(path);
  }

  /** Version 0.1 kept shell scripts aside too. They return, unless lines were added to the stand-in. */
  private renewStandIn(path: string, kept: string): void {
    const keptText = this.draft.textOf(kept);
    const isSecondRunner = [keptText, this.draft.textOf(this.hookFile)].every(runsLegacyHook);
    if (isSecondRunner || repeatsHookFile(this.draft, kept, this.hookFile)) {
      this.draft.set(kept, undefined, this.reason);
      return this.putShim(path, 'owner');
    }
    const canReturn = isOnlyShim(this.draft.textOf(path)) && this.canTakeShim(this.draft.get(kept));
    if (!canReturn) return this.standIn(path, kept);
    this.draft.move(kept, path, this.reason);
    if (path !== this.hookFile) this.addTo(path);
  }

  private addTo(path: string): void {
    const file = this.draft.get(path);
    if (!file) return this.makeOwnFile(path);
    if (this.canTakeShim(file)) return this.putShim(path, this.guestRole(file));
    const withoutShim = { ...file, text: withoutBlock(file.text) };
    this.draft.set(path, withoutShim, this.reason);
    const kept = freeKeptPath(this.draft, this.scripts, path, this.hook);
    this.draft.move(path, kept, this.reason);
    this.standIn(path, kept);
  }

  /** A script for husky 8 gets the same lines as under husky 9, so that an upgrade changes nothing. */
  private guestRole({ text }: DraftFile): Role {
    return this.folder.kind === 'husky' || text.includes('_/husky.sh') ? 'call' : 'guest';
  }

  private makeOwnFile(path: string): void {
    if (this.folder.kind !== 'husky') {
      this.draft.set(path, undefined, this.reason);
      return this.putShim(path, 'owner');
    }
    const text = `${shimText({ hook: this.hook, role: 'call' })}\n`;
    this.draft.set(path, plainFile(text, this.draft.get(path)?.mode ?? 0o644), this.reason);
  }

  private standIn(path: string, kept: string): void {
    const keptFolder = dirname(kept);
    equipKeptFolder(this.draft, this.folder, keptFolder);
    const fromTop = gitPathOf(this.repo.root, keptFolder);
    const detail = `which first runs the existing one, now in ${fromTop}/`;
    const isInWorkTree = isShared(this.folder) && isBelow(this.repo.root, keptFolder);
    const inWorkTree = isInWorkTree ? fromTop : undefined;
    this.putShim(path, 'stand-in', { kept: { name: basename(keptFolder), inWorkTree }, detail });
  }

  /** At the top, where no `exit` of the user's can come first. */
  private putShim(
    path: string,
    role: Role,
    standIn?: { kept: Shim['kept']; detail: string },
  ): void {
    const old = this.draft.textOf(path);
    // Lines that the team has added already must go on running as they do.
    const isNewAmongHusky8 = role === 'owner' && isOnlyShim(old) && isFolderOfHusky8(this.folder);
    const isAmongHusky8 = isNewAmongHusky8 || actsAsHusky(old);
    const shim: Shim = { hook: this.hook, role, kept: standIn?.kept, isAmongHusky8 };
    const isOurFile = role === 'owner' || role === 'stand-in';
    const rest = isOurFile && isOnlyShim(old) ? interpreterLineFor(path) : withoutBlock(old);
    const text = withBlock(rest, toRawText(shimText(shim, rest)), 'top');
    const mode = this.draft.get(path)?.mode ?? EXECUTABLE;
    const needsMode = isOurFile && !isExecutable(mode);
    const file = plainFile(text, needsMode ? EXECUTABLE : mode);
    this.draft.set(path, file, { ...this.reason, detail: standIn?.detail });
  }
}

export function planShims(
  repo: Repository,
  setup: GitSetup,
  hooks: readonly HookName[] = HOOKS,
): Step[] {
  const draft = new Draft();
  for (const hook of hooks) new ShimWriter(repo, draft, setup, hook).write();
  return finishDraft(draft, scriptsFolderOf(setup.folder));
}
