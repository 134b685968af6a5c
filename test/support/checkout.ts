import assert from 'node:assert/strict';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { eventLine } from './events.ts';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/cli.cjs');
export const HISTORY = '.handoff/HISTORY.md';

export function batchOf(id) {
  return `.handoff/events/2026-03/${id}.jsonl`;
}

export function refsIn(markdown) {
  return [...markdown.matchAll(/<!-- handoff-ref: (\S+) -->/g)].map((match) => match[1]);
}

export function summariesOf(items) {
  return items.map(({ summary }) => summary);
}

/** A command's outcome, to be asserted on. */
export class Outcome {
  constructor({ exitCode, stdout, stderr, command }) {
    Object.assign(this, { exitCode, stdout, stderr, command, output: stdout + stderr });
  }

  exits(code, ...patterns) {
    assert.equal(this.exitCode, code, `${this.command} exited ${this.exitCode}:\n${this.output}`);
    for (const pattern of patterns) assert.match(this.output, pattern);
    return this;
  }

  fails(...patterns) {
    return this.exits(this.exitCode || 'non-zero', ...patterns);
  }
}

/** A folder, driven only through real programs. */
export class Checkout {
  constructor(folder, env) {
    Object.assign(this, { folder, env });
  }

  in(path) {
    return new Checkout(this.path(path), this.env);
  }
  with(env) {
    return new Checkout(this.folder, { ...this.env, ...env });
  }
  get withoutHooks() {
    return this.with({ HANDOFF_HOOKS: '0' });
  }

  #options(options) {
    return {
      cwd: this.folder,
      env: this.env,
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
      input: '',
      ...options,
    };
  }
  run(program, args = [], options = {}) {
    return new Outcome(execaSync(program, args, this.#options(options)));
  }
  start(program, args, options = {}) {
    return execa(program, args, this.#options(options));
  }
  sh(script) {
    return this.run('sh', ['-ec', script]).exits(0).stdout;
  }
  tryGit(...args) {
    return this.run('git', args);
  }
  git(...args) {
    return this.tryGit(...args).exits(0).stdout;
  }
  tryCli(...args) {
    return this.run(process.execPath, [CLI, ...args]);
  }
  cli(...args) {
    return this.tryCli(...args).exits(0).stdout;
  }
  tryAdd(type, summary, ...flags) {
    return this.tryCli('add', '--agent', 'codex', '--type', type, '--summary', summary, ...flags);
  }
  add(type, summary, ...flags) {
    return JSON.parse(this.tryAdd(type, summary, '--json', ...flags).exits(0).stdout);
  }
  json(...args) {
    return JSON.parse(this.cli(...args, '--json'));
  }
  status(...flags) {
    return JSON.parse(this.cli('status', '--json', ...flags));
  }

  path(path) {
    return join(this.folder, path);
  }
  has(path) {
    return existsSync(this.path(path));
  }
  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }
  remove(path) {
    rmSync(this.path(path), { recursive: true });
  }
  replace(path, from, to) {
    this.write(path, this.read(path).replace(from, to));
  }

  write(path, content, mode) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, { mode });
  }

  append(path, content) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    appendFileSync(this.path(path), content);
  }

  head(revision = 'HEAD') {
    return this.git('rev-parse', revision).trim();
  }
  switch(...args) {
    this.git('switch', '--quiet', ...args);
  }
  commit(message = 'work', ...flags) {
    return this.tryCommit(message, ...flags).exits(0);
  }

  tryCommit(message = 'work', ...flags) {
    this.git('add', '--all');
    return this.tryGit('commit', '--quiet', '--message', message, ...flags);
  }

  /** Writes an event as another tool would: a blocker on main, in a file of its own, unless `fields` says otherwise. */
  event(id, { path = batchOf(id), ...fields } = {}) {
    this.append(path, eventLine(id, fields));
  }

  record(id, fields) {
    this.event(id, fields);
    return this.commit(id);
  }

  /** Read with git alone, from a revision or else the working tree. */
  events(revision) {
    const { stdout } = this.tryGit(
      'grep',
      '-h',
      ...(revision ? ['.', revision] : ['--no-index', '.']),
      '--',
      '.handoff/events',
    );
    return stdout
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => JSON.parse(line));
  }

  ids(revision) {
    return this.events(revision)
      .map((event) => event.id)
      .sort()
      .join(' ');
  }

  /** Each line of HISTORY.md without its time and tag. */
  outcomes() {
    return this.has(HISTORY)
      ? this.read(HISTORY)
          .split(/\r?\n/)
          .filter(Boolean)
          .map((line) => line.replace(/^\S+ \S+ +\S+ +/, ''))
      : [];
  }

  assertClean() {
    assert.equal(this.git('status', '--porcelain'), '');
  }

  /** HANDOFF.md lists just the open blockers, by a count of our own, and is what the product renders from the journal beside it. */
  assertFresh(revision) {
    const markdown = revision
      ? this.git('show', `${revision}:HANDOFF.md`)
      : this.read('HANDOFF.md').replaceAll('\r\n', '\n');
    const events = this.events(revision);
    const closed = new Set(events.flatMap((event) => event.resolves ?? []));
    const open = new Set(
      events.filter(({ type, id }) => type === 'blocker' && !closed.has(id)).map(({ id }) => id),
    );
    if (open.size <= 50)
      assert.deepEqual(
        refsIn(markdown.split(/^## /m).find((part) => part.startsWith('Blockers'))).sort(),
        [...open].sort(),
      );
    assert.equal(
      markdown,
      this.cli('render', '--stdout', ...(revision ? ['--rev', revision] : [])),
    );
  }

  assertSettled(range = 'HEAD^!') {
    const commits = this.git('rev-list', range).trim().split('\n');
    assert.notEqual(commits[0], '');
    for (const commit of commits) this.assertFresh(commit);
    this.assertClean();
  }
}
