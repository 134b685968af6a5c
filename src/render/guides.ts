/** `.handoff/README.md`: what an agent needs, in one screen. */
export const JOURNAL_GUIDE = `# Handoff journal

People and agents pass work on through the append-only events in \`events/\`. \`HANDOFF.md\` is generated from them.
Never edit an old event or \`HANDOFF.md\`, and never record a secret or personal data.
If \`git handoff\` is unknown here, run \`npx handoff-hooks install\` once. In a read-only task, run only \`status\` and \`tail\`.

At the start:

\`\`\`sh
export HANDOFF_AGENT=your-name   # or pass --agent to each add
git handoff status --all         # blockers first, from every branch and worktree
git handoff add --type session_start --summary "What I am about to do" --file src/app.ts
\`\`\`

During the work, whenever the next person would need to know:

\`\`\`sh
git handoff add --type decision --summary "What was chosen" --details "Why"
git handoff add --type blocker --summary "What is in the way" --next "What would clear it"
git handoff add --type validation --summary "What passed" --resolve REF   # status shows each REF
\`\`\`

At the end (add \`--context-status closed\` if the branch is finished):

\`\`\`sh
git handoff add --type session_end --summary "Where things stand" --next "What to do next"
git add .handoff && git commit   # the hooks update HANDOFF.md and HISTORY.md
\`\`\`

Other types: plan, todo, change, risk, question, status, handoff. \`git handoff add --help\` lists every flag.
`;

/** `.handoff/history/README.md`, which also keeps git from taking a fold for a renamed folder. */
export const FRAGMENTS_GUIDE = `# History fragments

Branches other than the trunk put their new history lines here, one file a commit, so that pull requests do not conflict.
\`git handoff sync --commit\` on the trunk folds them into \`../HISTORY.md\`.

Keep this file: without it, git would take an emptied folder for a renamed one and stop later merges.
`;
