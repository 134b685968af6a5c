// The steps that set coding agents up, and take our part out of their files again.
import { join } from 'node:path';
import { memoize } from '../../core/collections.js';
import { errorMessage, Refusal } from '../../core/errors.js';
import { isBeyondLink, statOf } from '../../repo/files.js';
import type { Repository } from '../../repo/repository.js';
import { SettingsFile } from '../settings-files.js';
import { readIfFile, type Step, topicsOf } from '../steps.js';
import { addHooks, addServer, removeHooks, removeServer } from './entries.js';
import {
  isUntouched,
  noteOnSkill,
  planSkill,
  planSkillRemoval,
  type SkillFile,
  skillOf,
} from './skill.js';
import { AGENT_SETUPS, type AgentSetup, HOOK_SCRIPT, SERVER_NAME } from './table.js';

export interface AgentChoices {
  mcp?: boolean | undefined;
  adopt?: boolean | undefined;
}

/** Opens each file once, since one may hold both the hooks and the servers. */
class OpenSettings {
  private readonly files = new Map<string, Promise<SettingsFile>>();

  constructor(private readonly repo: Repository) {}

  file(path: string): Promise<SettingsFile> {
    return memoize(this.files, path, () => SettingsFile.open(this.repo, path));
  }

  async steps(): Promise<Step[]> {
    return (await Promise.all(this.files.values())).flatMap((file) => file.steps(this.repo));
  }
}

/** Looks without parsing, so that a broken file that is none of our business stops nothing. */
function mentions({ root }: Repository, path: string, text: string): boolean {
  if (isBeyondLink(root, path) || !statOf(join(root, path))) return false;
  return readIfFile(join(root, path))?.includes(text) ?? false;
}

/** The agents whose settings call us. */
export function agentsSetUp(repo: Repository): AgentSetup[] {
  return AGENT_SETUPS.filter(({ hooksFile }) => mentions(repo, hooksFile, HOOK_SCRIPT));
}

/** Two agents may share one skill. */
function skillsOf(repo: Repository, agents: readonly AgentSetup[]): SkillFile[] {
  const skills = agents.map((agent) => skillOf(repo, agent));
  return [...new Map(skills.map((skill) => [skill.path, skill])).values()];
}

export async function planAgents(
  repo: Repository,
  agents: readonly AgentSetup[],
  { mcp, adopt }: AgentChoices = {},
  settings = new OpenSettings(repo),
): Promise<Step[]> {
  for (const agent of agents) {
    addHooks(await settings.file(agent.hooksFile), agent);
    if (mcp) addServer(await settings.file(agent.serversFile), agent);
  }
  const skills = skillsOf(repo, agents).flatMap((skill) => planSkill(repo, skill, adopt));
  return [...(await settings.steps()), ...skills];
}

/** The skills that are as we wrote them, apart from those that `agents` use. */
function ourSkillsBesides(repo: Repository, agents: readonly AgentSetup[]): SkillFile[] {
  const used = skillsOf(repo, agents).map(({ path }) => path);
  return skillsOf(repo, AGENT_SETUPS).filter(
    (skill) => isUntouched(skill) && !used.includes(skill.path),
  );
}

/** Renews the skills that an earlier version wrote. What the team has taken out stays out. */
export function planSkillUpgrades(repo: Repository, except: readonly AgentSetup[] = []): Step[] {
  return ourSkillsBesides(repo, except).flatMap((skill) => planSkill(repo, skill));
}

export async function planAgentRemoval(
  repo: Repository,
  agents: readonly AgentSetup[],
): Promise<Step[]> {
  const settings = new OpenSettings(repo);
  const setUp = agentsSetUp(repo);
  for (const agent of agents) {
    if (setUp.includes(agent)) removeHooks(await settings.file(agent.hooksFile), agent);
    if (mentions(repo, agent.serversFile, SERVER_NAME))
      removeServer(await settings.file(agent.serversFile), agent);
  }
  const staying = setUp.filter((agent) => !agents.includes(agent));
  const stillUsed = skillsOf(repo, staying).map(({ path }) => path);
  const skills = skillsOf(repo, agents).filter(({ path }) => !stillUsed.includes(path));
  return [...(await settings.steps()), ...skills.flatMap((skill) => planSkillRemoval(repo, skill))];
}

export function notesOnSkills(repo: Repository, agents: readonly AgentSetup[]): string[] {
  return agents.flatMap((agent) => noteOnSkill(skillOf(repo, agent), agent) ?? []);
}

export interface AgentDiagnosis {
  /** What is missing and can be put back. */
  steps: Step[];
  problems: string[];
  notes: string[];
}

/** A skill of ours that no agent's hooks go with. Agents that we do not set up can still use it. */
function notesOnLoneSkills(repo: Repository, setUp: readonly AgentSetup[]): string[] {
  return ourSkillsBesides(repo, setUp).map(
    ({ path }) =>
      `${path} is there without the agent's hooks; \`git handoff install --for <agents>\` adds them`,
  );
}

export async function diagnoseAgents(repo: Repository): Promise<AgentDiagnosis> {
  const agents = agentsSetUp(repo);
  const notes = [...notesOnSkills(repo, agents), ...notesOnLoneSkills(repo, agents)];
  const behind = topicsOf(planSkillUpgrades(repo));
  notes.push(
    ...behind.map((path) => `${path} is from another version; \`git handoff install\` renews it`),
  );
  try {
    const settings = new OpenSettings(repo);
    const planned = await planAgents(repo, agents, {}, settings);
    const steps = planned.filter(({ topic }) => !behind.includes(topic));
    for (const { name, hooksFile, serversFile } of agents) {
      // Opening a file refuses one that cannot be parsed.
      if (mentions(repo, serversFile, SERVER_NAME)) await settings.file(serversFile);
      const hooksAreOff = (await settings.file(hooksFile)).get(['disableAllHooks']) === true;
      if (hooksAreOff)
        notes.push(
          `${hooksFile} has "disableAllHooks", so ${name} is neither briefed nor reminded`,
        );
    }
    const problems = topicsOf(steps).map(
      (path) => `${path}: our part is missing; run \`git handoff doctor --fix\``,
    );
    return { steps, problems, notes };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { steps: [], problems: [errorMessage(error)], notes };
  }
}
