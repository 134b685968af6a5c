import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/, from the bottom up. Each may import only from those on earlier rows and from itself. */
const PURE_LAYERS = [['core'], ['journal', 'history', 'secrets'], ['render', 'merge', 'report']];
const LAYERS = [
  ...PURE_LAYERS,
  ['repo'],
  ['cache'],
  ['store'],
  ['branches', 'handoff-file', 'history-log', 'merge-sides', 'archive'],
  ['checks', 'recording', 'trunk', 'agents'],
  ['commit', 'repair', 'install'],
  ['operations', 'terminal'],
  ['mcp'],
  ['commands', 'hooks', 'drivers'],
];

function importRule(folder, level) {
  const others = LAYERS.slice(level)
    .flat()
    .filter((other) => other !== folder);
  const patterns = others.flatMap((other) => [`../${other}/*`, `../../${other}/*`]);
  if (level < PURE_LAYERS.length) patterns.push('node:fs');
  if (folder !== 'repo') patterns.push('node:child_process');
  return {
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

const GIT_CALL = {
  selector: 'CallExpression[callee.property.name=/^(git|askGit|tryGit)$/]',
  message: 'Git plumbing belongs in src/repo/.',
};
const AMBIENT_STATE = {
  selector:
    "MemberExpression[object.name='process'][property.name='env'], NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']",
  message: 'Take the environment and the clock from the repository.',
};
const HARD_TO_READ = [
  {
    selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]',
    message: 'Declare each value on its own.',
  },
  {
    selector: ':not(ExpressionStatement) > AssignmentExpression:not(.init, .update)',
    message: 'Give an assignment a statement of its own.',
  },
];

export default [
  { ignores: ['dist', '.generated', '**/node_modules'] },
  js.configs.recommended,
  { files: ['**/*.{js,cjs,mjs,ts}'], languageOptions: { globals: globals.node } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,tsx}'] })),
  // Nothing type-checks these, so the linter must find undefined names.
  { files: ['test/**/*.ts', 'bench/**/*.ts'], rules: { 'no-undef': 'error' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
      'no-nested-ternary': 'error',
      'no-restricted-syntax': ['error', ...HARD_TO_READ, GIT_CALL, AMBIENT_STATE],
    },
  },
  {
    files: ['src/{repo,terminal,build}/**', 'src/report/page/**', 'src/{cli,main}.ts'],
    rules: { 'no-restricted-syntax': ['error', ...HARD_TO_READ] },
  },
  ...LAYERS.flatMap((row, level) => row.map((folder) => importRule(folder, level))),
];
