import { shorten } from '../core/text.js';

/** A state transition that a commit can show. */
export type Transition = Kind & {
  /** Inferred from a change that arrived already archived, so an earlier commit may have shown it too. */
  implied?: boolean;
};

type Kind =
  | { tag: 'openspec-propose'; change: string; requirements: number; tasks: number }
  | { tag: 'openspec-apply-change'; change: string; number: string | undefined; text: string }
  | { tag: 'openspec-archive-change'; change: string }
  | { tag: 'handoff-save'; file: string }
  | { tag: 'plan-mode'; entry: string; from: string; to: string };

const MAX_TASK_TEXT = 200;

export function outcomeOf(transition: Transition): string {
  switch (transition.tag) {
    case 'openspec-propose':
      return `change "${transition.change}" created (${transition.requirements} req, ${transition.tasks} tasks)`;
    case 'openspec-apply-change':
      return `task ${transition.number ? `${transition.number} ` : ''}done: ${shorten(transition.text, MAX_TASK_TEXT)} (change "${transition.change}")`;
    case 'openspec-archive-change':
      return `change "${transition.change}" archived`;
    case 'handoff-save':
      return `${transition.file} created`;
    case 'plan-mode':
      return `entry ${transition.entry} ${transition.from} → ${transition.to}`;
  }
}
