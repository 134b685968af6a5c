// The skill's file. One that the team wrote or edited is replaced only on request, and then kept.
import { readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ARCHIVE_FOLDER } from '../../core/layout.js';
import { SKILL } from '../../render/guides.js';
import { isBeyondLink, readPlainFile, refuseLinks, statOf } from '../../repo/files.js';
import type { Repository } from '../../repo/repository.js';
import { copyName } from '../../repo/saved-copies.js';
import { stamped, type StampState, stampStateOf } from '../stamp.js';
import { ensureFile, type Step, withoutEmptyFolders } from '../steps.js';
import { AGENT_SETUPS, type AgentSetup } from './table.js';

const SKILL_TEXT = stamped(SKILL, (line) => `<!-- ${line} -->`);
const SKILL_FOLDERS = AGENT_SETUPS.map(({ skillFolder }) => skillFolder);

export interface SkillFile {
  path: string;
  /** `linked` is a symbolic link or behind one, and so neither read nor written. */
  state: StampState | 'linked';
  bytes?: Buffer | undefined;
}

/** Teams often make one agent's folder a link to the other's. */
function folderOf({ root }: Repository, { skillFolder }: AgentSetup): string {
  const folder = join(root, skillFolder);
  if (!statOf(folder)?.isSymbolicLink()) return skillFolder;
  const target = resolve(dirname(folder), readlinkSync(folder));
  return SKILL_FOLDERS.find((known) => join(root, known) === target) ?? skillFolder;
}

export function skillOf(repo: Repository, agent: AgentSetup): SkillFile {
  const path = `${folderOf(repo, agent)}/handoff/SKILL.md`;
  const isLinked = isBeyondLink(repo.root, path) || statOf(join(repo.root, path))?.isSymbolicLink();
  if (isLinked) return { path, state: 'linked' };
  const bytes = readPlainFile(repo.root, path);
  return { path, bytes, state: stampStateOf(bytes, SKILL_TEXT) };
}

export function isUntouched({ state }: SkillFile): boolean {
  return state === 'current' || state === 'behind';
}

export function planSkill(
  repo: Repository,
  { path, state, bytes }: SkillFile,
  adopt = false,
): Step[] {
  if (state === 'current' || state === 'linked') return [];
  const write = ensureFile(path, join(repo.root, path), SKILL_TEXT);
  if (!bytes || state === 'behind') return write;
  if (!adopt) return [];
  const copy = `${ARCHIVE_FOLDER}/${copyName('SKILL', bytes, '.md')}`;
  refuseLinks(repo.root, copy);
  return [...ensureFile(copy, join(repo.root, copy), bytes), ...write];
}

export function planSkillRemoval(repo: Repository, skill: SkillFile): Step[] {
  if (!isUntouched(skill)) return [];
  const steps = ensureFile(skill.path, join(repo.root, skill.path), undefined);
  return withoutEmptyFolders(steps, repo.root, skill.path);
}

/** Why the agent does not get this version's skill, if it does not. */
export function noteOnSkill({ path, state }: SkillFile, agent: AgentSetup): string | undefined {
  const adopt = `\`git handoff install --for ${agent.name} --adopt\` replaces it, and keeps it under ${ARCHIVE_FOLDER}/`;
  if (state === 'linked') return `${path} is behind a symbolic link, so it is left alone`;
  if (state === 'foreign') return `${path} is another skill, so it is left alone; ${adopt}`;
  if (state === 'edited') return `${path} was edited, so it is not upgraded; ${adopt}`;
  return undefined;
}
