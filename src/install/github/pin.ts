// Which bytes the workflows run, and how `--from` names them.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Refusal, UsageError } from '../../core/errors.js';
import { hashOf } from '../../core/hash.js';
import { attributeOf } from '../../repo/config.js';
import { readPlainFile, refuseLinks } from '../../repo/files.js';
import { trackedFiles } from '../../repo/git-index.js';
import type { Repository } from '../../repo/repository.js';
import { isIgnored } from '../../repo/working-tree.js';
import { holdsProgram } from './tarball.js';

export interface Pin {
  kind: 'tarball' | 'git';
  /** A path from the top of the work tree, or a URL. */
  source: string;
  /** The tarball's SHA-256, or the commit. */
  hash: string;
}

/** Nothing that YAML, a shell or GitHub's `${{ }}` would read as syntax. */
const PLAIN_SOURCE = /^[\p{L}\p{M}\p{N} ._/@+:~=,-]+$/u;
const GIT_URL = /^(?:[a-z+]+:\/\/|github:|[\w.-]+@[\w.-]+:)/;
const KNOWN_TRANSPORT = /^(?:(?:https|ssh|file):\/\/|[\w.-]+@[\w.-]+:)/;
const LOGIN_IN_URL = /^https:\/\/[^/]*@|^ssh:\/\/[^/@]*:[^/]*@/;

export function tarballPin(path: string, bytes: Buffer): Pin {
  return { kind: 'tarball', source: path, hash: hashOf(bytes, 64) };
}

function refuseSyntax(source: string): void {
  if (PLAIN_SOURCE.test(source)) return;
  throw new UsageError('--from may hold only letters, digits, spaces and ._/@+:~=,-');
}

function gitPin(from: string): Pin {
  const [, address, commit] = /^(.*)#([0-9a-f]{40})$/i.exec(from) ?? [];
  if (!address || !commit)
    throw new UsageError(
      'a branch or a tag can move, so --from needs the full commit, as in https://github.com/owner/handoff-hooks#<40 digits>',
    );
  const url = address.replace(/^git\+/, '').replace(/^github:/, 'https://github.com/');
  if (LOGIN_IN_URL.test(url))
    throw new UsageError('the login in --from would be committed; use a tarball instead');
  refuseSyntax(url);
  if (!KNOWN_TRANSPORT.test(url)) throw new UsageError('give --from an https or ssh URL');
  return { kind: 'git', source: url, hash: commit.toLowerCase() };
}

/** Refuses a path whose bytes a checkout on GitHub would lack. */
export async function refuseUncommittable(repo: Repository, path: string): Promise<void> {
  refuseLinks(repo.root, path);
  if (!(await isIgnored(repo, path))) return;
  throw new Refusal(
    `git ignores ${path}, so GitHub would not get it; add the line "!/${path}" to .gitignore, and stop ignoring its folder`,
  );
}

/** Under git-lfs, for one, a checkout has a pointer in the tarball's place. */
export async function refuseConverted(repo: Repository, path: string): Promise<void> {
  const filter = await attributeOf(repo, 'filter', path);
  const isFiltered = filter !== 'unspecified' && filter !== 'unset';
  if (!isFiltered && (await attributeOf(repo, 'text', path)) !== 'set') return;
  throw new Refusal(
    `git would convert ${path}, and its hash would not match; add the line "/${path} -text -filter" to .gitattributes`,
  );
}

/** A submodule's files are not in the workflows' checkout. */
async function refuseInSubmodule(repo: Repository, path: string): Promise<void> {
  const [topFolder] = path.split('/');
  const tracked = await trackedFiles(repo, [`:(literal)${topFolder}`]);
  const submodule = tracked.find((entry) => path.startsWith(`${entry}/`));
  if (submodule)
    throw new Refusal(`${path} is in the submodule ${submodule}; copy it out of there`);
}

async function filePin(repo: Repository, from: string): Promise<Pin> {
  const way = relative(repo.root, resolve(repo.callerFolder, from.replace(/^file:/, '')));
  const path = way.replaceAll(sep, '/');
  if (isAbsolute(way) || /^(?:\.\.|\.git|)(?:\/|$)/.test(path))
    throw new Refusal(
      `${from} is outside this repository's files, so GitHub would not get it; copy the tarball in, or leave --from out`,
    );
  refuseSyntax(path);
  await refuseInSubmodule(repo, path);
  await refuseUncommittable(repo, path);
  const bytes = readPlainFile(repo.root, path);
  if (!bytes)
    throw new Refusal(
      `there is no file ${path}; --from takes a tarball, or a git URL and a commit`,
    );
  if (!(await holdsProgram(bytes)))
    throw new Refusal(`${path} is no tarball of handoff-hooks; \`npm pack\` makes one`);
  await refuseConverted(repo, path);
  return tarballPin(path, bytes);
}

export async function pinOf(repo: Repository, from: string): Promise<Pin> {
  return GIT_URL.test(from) ? gitPin(from) : filePin(repo, from);
}
