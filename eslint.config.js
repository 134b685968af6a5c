import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/, from the bottom up. Each may import only from those on earlier rows and from itself. */
const LAYERS = [
  ['core'],
  ['journal', 'history', 'secrets'],
  ['render', 'merge'],
  ['repo'],
  ['read'],
  ['judge'],
  ['write'],
  ['install', 'terminal'],
  ['commands', 'hooks', 'drivers'],
];
const PURE_LAYERS = 3;

const importRules = LAYERS.flatMap((row, level) =>
  row.map((folder) => {
    const above = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== folder)
      .map((other) => `../${other}/*`);
    const effects = level < PURE_LAYERS ? ['node:fs', 'node:child_process'] : [];
    return {
      files: [`src/${folder}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns: [...above, ...effects] }] },
    };
  }),
);

export default [
  { ignores: ['dist', '.generated', '**/node_modules'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['src/**/*.ts'] })),
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  ...importRules,
];
