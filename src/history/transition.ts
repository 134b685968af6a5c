import { shorten } from '../core/text.js';
import type { DoneTask } from './ticks.js';

/** A state transition that a commit can show. */
export type Transition = Step & {
  /** The folder that holds the `openspec/` in which it happened: '' at the top. */
  package: string;
  /** Inferred from a change that arrived already archived, so an earlier commit may have shown it too. */
  implied?: boolean;
};

interface Tick extends DoneTask {
  tag: 'openspec-apply-change';
  change: string;
  /** The texts of the change's other tasks that have the same label. */
  rivalTexts: string[];
  /** The texts of all the change's tasks that have no label. */
  unlabelledTexts: readonly string[];
}

type Step =
  | { tag: 'openspec-propose'; change: string; requirements: number; tasks: number }
  | Tick
  | { tag: 'openspec-archive-change'; change: string }
  | { tag: 'handoff-save'; file: string }
  | { tag: 'plan-mode'; entry: string; from: string; to: string };

const MAX_TASK_TEXT = 200;

function describe(step: Step): string {
  switch (step.tag) {
    case 'openspec-propose':
      return `change "${step.change}" created (${step.requirements} req, ${step.tasks} tasks)`;
    case 'openspec-apply-change': {
      const task = step.label ? `task ${step.label}` : 'task';
      return `${task} done: ${shorten(step.text, MAX_TASK_TEXT)} (change "${step.change}")`;
    }
    case 'openspec-archive-change':
      return `change "${step.change}" archived`;
    case 'handoff-save':
      return `${step.file} created`;
    case 'plan-mode':
      return `entry ${step.entry} ${step.from} → ${step.to}`;
  }
}

export function outcomeOf(transition: Transition): string {
  const place = transition.package ? ` in package "${transition.package}"` : '';
  return describe(transition) + place;
}

export function changeOf(transition: Transition): string | undefined {
  return 'change' in transition ? transition.change : undefined;
}
