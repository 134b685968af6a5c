// Fills the templates in, and reads the pin back from a workflow.
import { Refusal } from '../../core/errors.js';
import { packageText } from '../runtime.js';
import { stamped } from '../stamp.js';
import type { Pin } from './pin.js';

export const WORKFLOW_NAMES = ['handoff-check.yml', 'handoff-sync.yml'];

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** In a filter of branches, `+` and `!` have a meaning. Git allows none of the other such signs in a name. */
function branchFilter(trunk: string): string {
  if (trunk.includes('${{'))
    throw new Refusal(`GitHub would read the branch name "${trunk}" as code; rename the branch`);
  return quoted(trunk.replace(/[+!]/g, '\\$&'));
}

export function workflowText(name: string, trunk: string, pin: Pin): string {
  const step = packageText(`dist/step-${pin.kind}.yml`).trimEnd();
  const template = packageText(`dist/${name}`).replace(
    /^( *)- GET_THE_PROGRAM$/m,
    (_, indent: string) => step.replace(/^(?=.)/gm, indent),
  );
  const values: Record<string, string> = {
    THE_TRUNK: branchFilter(trunk),
    THE_SOURCE: quoted(pin.source),
    THE_HASH: quoted(pin.hash),
  };
  const text = template.replace(/\bTHE_[A-Z]+\b/g, (blank) => values[blank] ?? blank);
  return stamped(text, (line) => `# ${line}`);
}

export function pinIn(text: string): Pin | undefined {
  const [, source] = /^ +HANDOFF_SOURCE: ['"](.+)['"]\s*$/m.exec(text) ?? [];
  const [, label, hash] = /^ +HANDOFF_(SHA256|COMMIT): ['"]([0-9a-f]+)['"]/m.exec(text) ?? [];
  if (!source || !hash) return undefined;
  return { kind: label === 'COMMIT' ? 'git' : 'tarball', source, hash };
}
