import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Checkout, PROJECT } from './checkout.ts';

export const TOOLS_PATH = [
  join(PROJECT, 'test/tools/node_modules/.bin'),
  join(PROJECT, 'node_modules/.bin'),
  process.env.PATH,
].join(delimiter);
const GIT_CONFIG =
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol "file"]\nallow = always\n[safe]\ndirectory = *\n';

let template;

/** A home folder of its own, with real repositories in it. Its name has a space, to catch missing quotes. */
export class Sandbox {
  constructor() {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), 'handoff test ')));
    this.env = {
      PATH: TOOLS_PATH,
      HOME: this.folder,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_EDITOR: 'true',
      TZ: 'UTC',
      LC_ALL: 'C',
    };
    this.home = new Checkout(this.folder, this.env);
    writeFileSync(join(this.folder, '.gitconfig'), GIT_CONFIG);
  }

  /** One commit, and no sign of the product. */
  bare(name = 'repo', ...initFlags) {
    this.home.git('init', '--quiet', ...initFlags, name);
    const repo = this.home.in(name);
    repo.write('app.txt', 'one\n');
    repo.commit('start');
    return repo;
  }

  /** The product installed, and a committed blocker with the id `first`. A copy is quicker than an install, and works as well. */
  installed(name = 'repo') {
    if (!template) {
      const sandbox = new Sandbox();
      process.on('exit', () => sandbox.remove());
      template = sandbox.bare();
      template.cli('install');
      template.record('first');
    }
    cpSync(template.folder, join(this.folder, name), { recursive: true });
    this.home.in(name).git('update-index', '--refresh');
    return this.home.in(name);
  }

  /** Pushes main to a new bare `origin`. */
  publish(repo = this.installed()) {
    this.home.git('init', '--quiet', '--bare', 'origin.git');
    repo.git('remote', 'add', 'origin', join(this.folder, 'origin.git'));
    repo.git('push', '--quiet', '--set-upstream', 'origin', 'main');
    return repo;
  }

  clone(name, { install = true, flags = [] } = {}) {
    this.home.git('clone', '--quiet', ...flags, `file://${join(this.folder, 'origin.git')}`, name);
    if (install) this.home.in(name).cli('install');
    return this.home.in(name);
  }

  /** `feature` has the blockers f1 to f3, and main, which is checked out, has m1. */
  diverged(repo = this.installed()) {
    repo.git('switch', '--quiet', '--create', 'feature');
    for (const id of ['f1', 'f2', 'f3']) repo.record(id);
    repo.git('switch', '--quiet', 'main');
    repo.record('m1');
    return repo;
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
