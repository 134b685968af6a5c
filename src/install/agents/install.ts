// What `install` does about coding agents, given its options.
import { UsageError } from '../../core/errors.js';
import type { Repository } from '../../repo/repository.js';
import { ignoredAmong } from '../../repo/working-tree.js';
import { refuseTracked } from '../journal-files.js';
import { type Step, topicsOf } from '../steps.js';
import {
  type AgentChoices,
  agentsSetUp,
  notesOnSkills,
  planAgents,
  planSkillUpgrades,
} from './plan.js';
import { type AgentSetup, agentSetupsNamed } from './table.js';

interface AgentRequest extends AgentChoices {
  for?: string[] | undefined;
  localOnly: boolean;
}

export interface AgentPlan {
  steps: Step[];
  notes: string[];
  /** What each agent will ask its users to allow. */
  trust: string[];
}

/** `--mcp` alone is for the agents that are set up already. */
function chooseAgents(repo: Repository, request: AgentRequest): AgentSetup[] {
  if (request.for) return agentSetupsNamed(request.for);
  if (!request.mcp) return [];
  const agents = agentsSetUp(repo);
  if (agents.length > 0) return agents;
  throw new UsageError('--mcp needs the agents to register with, as in --for claude,codex --mcp');
}

async function notesOnIgnored(repo: Repository, paths: readonly string[]): Promise<string[]> {
  const ignored = paths.length > 0 ? await ignoredAmong(repo, paths) : [];
  return ignored.map(
    (path) => `git ignores ${path}, so the team does not get it; \`git add --force\` adds it`,
  );
}

export async function planAgentInstall(
  repo: Repository,
  request: AgentRequest,
): Promise<AgentPlan> {
  const agents = chooseAgents(repo, request);
  const steps = await planAgents(repo, agents, request);
  const notes = await notesOnIgnored(repo, topicsOf(steps));
  if (!request.adopt) notes.push(...notesOnSkills(repo, agents));
  if (request.localOnly) await refuseTracked(repo, topicsOf(steps));
  else steps.push(...planSkillUpgrades(repo, agents));
  return { steps, notes, trust: agents.map(({ trust }) => trust) };
}
