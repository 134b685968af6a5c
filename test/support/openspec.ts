export const tasksOf = (change) => `openspec/changes/${change}/tasks.md`;
export const created = (change) => `change "${change}" created (0 req, 3 tasks)`;
export const done = (change, number) =>
  `task 1.${number} done: step ${number} of ${change} (change "${change}")`;

export function propose(repo, change) {
  repo.write(
    tasksOf(change),
    [1, 2, 3].map((number) => `- [ ] 1.${number} step ${number} of ${change}\n`).join('\n'),
  );
}

export function tick(repo, change, number) {
  repo.replace(tasksOf(change), `[ ] 1.${number} `, `[x] 1.${number} `);
}

export function untick(repo, change, number) {
  repo.replace(tasksOf(change), `[x] 1.${number} `, `[ ] 1.${number} `);
}

export function setPlan(repo, state) {
  repo.write('openspec/PLAN.md', `# Plan\n\n### E1 — Ship\n\n- **State**: ${state}\n`);
}

export function schemaTracking(pattern) {
  return `name: own
version: 1
artifacts:
  - id: tasks
    generates: "${pattern}"
    description: The tasks
    template: tasks.md
apply:
  requires: [tasks]
  tracks: "${pattern}"
`;
}
