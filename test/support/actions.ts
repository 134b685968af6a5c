// Runs the shell steps of an installed workflow, as far as a local machine can stand in for GitHub.
import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import { defaultLoadersSync } from 'cosmiconfig';
import { Checkout } from './checkout.ts';

/** Keeps the open pull requests in ~/pulls, one number a line. */
const GH = `#!/bin/sh
touch "$HOME/pulls"
case $2 in
  list) cat "$HOME/pulls" ;;
  create) echo 1 >>"$HOME/pulls" ;;
  close) : >"$HOME/pulls" ;;
esac
`;

export function workflowPath(name) {
  return `.github/workflows/handoff-${name}.yml`;
}

export function readWorkflow(repo, name) {
  return defaultLoadersSync['.yaml'](name, repo.read(workflowPath(name)));
}

/** Knows just `${{ a || b }}`, with the values that `context` has under those names. */
function evaluate(env = {}, context) {
  const valueOf = (_, expression) =>
    expression
      .split(' || ')
      .map((name) => context[name])
      .find(Boolean) ?? '';
  return Object.fromEntries(
    Object.entries(env).map(([name, text]) => [name, text.replace(/\$\{\{ (.*) \}\}/, valueOf)]),
  );
}

/** A step with an `if` runs after a failure too, unless the program could not be had. */
export function runWorkflow(repo, name, { env = {}, context = {} }) {
  const [job] = Object.values(readWorkflow(repo, name).jobs);
  const temp = new Checkout(mkdtempSync(repo.path('../runner-')), repo.env);
  temp.write('bin/gh', GH, 0o755);
  const runner = repo.with({
    PATH: `${temp.path('bin')}:${repo.env.PATH}`,
    GITHUB_ACTIONS: 'true',
    GITHUB_STEP_SUMMARY: temp.path('summary'),
    RUNNER_TEMP: temp.folder,
    ...evaluate(job.env, context),
    ...env,
  });
  const outcomes = [];
  const failure = () => outcomes.find(({ exitCode }) => exitCode !== 0);
  for (const step of job.steps.filter(({ run }) => run)) {
    assert.doesNotMatch(step.run, /\$\{\{/, 'values reach a script only through its environment');
    if (failure() && (!step.if || failure() === outcomes[0])) continue;
    outcomes.push(runner.with(evaluate(step.env, context)).run('bash', ['-ec', step.run]));
  }
  return { outcome: failure() ?? outcomes.at(-1), temp };
}
