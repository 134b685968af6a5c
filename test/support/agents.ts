import assert from 'node:assert/strict';

export const HOOK_FILES = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
};

/** A repository in which the agents are set up, with that committed. */
export function withAgents(sandbox, agents, ...flags) {
  const repo = sandbox.installed();
  repo.cli('install', '--for', agents, ...flags);
  repo.commit('agents');
  return repo;
}

/** One session of an agent, which runs the commands in its settings as the real one does. */
export class Session {
  constructor(repo, agent = 'claude', id = 'one') {
    Object.assign(this, { repo, id });
    const { hooks } = JSON.parse(repo.read(HOOK_FILES[agent]));
    this.startCommand = hooks.SessionStart.at(-1).hooks[0].command;
    this.stopCommand = (hooks.Stop ?? hooks.AfterAgent).at(-1).hooks[0].command;
  }

  #run(command, fields) {
    const input = JSON.stringify({ session_id: this.id, cwd: this.repo.folder, ...fields });
    const { stdout, stderr } = this.repo.run('sh', ['-c', command], { input }).exits(0);
    assert.equal(stderr, '');
    return JSON.parse(stdout || '{}');
  }

  /** The briefing. */
  start(fields = {}) {
    return this.#run(this.startCommand, { source: 'startup', ...fields }).hookSpecificOutput
      ?.additionalContext;
  }

  /** Why the agent is sent back, if it is. */
  stop(fields = {}) {
    const { decision, reason } = this.#run(this.stopCommand, fields);
    assert.equal(decision, reason && 'block');
    return reason;
  }
}
