import { isAbsolute, resolve } from 'node:path';
import { ownConfigText, remotesIn } from './config.js';
import { recordsOf } from './git.js';
import { WALK_REFLOG } from './refs.js';
import type { Repository } from './repository.js';

/** One spelling for the ways of writing a URL or a path that lead to the same repository. */
function normalUrl(repo: Repository, url: string): string {
  const place = url.replace(/^file:\/\//, '');
  const isPath = !/^[^/]+:/.test(place);
  const absolute = isPath ? resolve(repo.root, place) : place;
  return absolute.replace(/\/*(?:\.git)?\/*$/, '');
}

async function remoteUrls(
  repo: Repository,
): Promise<{ name: string; url: string; isForFetch: boolean }[]> {
  const listing = await repo.git(['remote', '--verbose']);
  return [...listing.matchAll(/^(.*)\t(.*) \((fetch|push)\)/gm)].map(
    ([, name = '', url = '', use]) => ({ name, url, isForFetch: use === 'fetch' }),
  );
}

/**
 * The remotes whose branches count as published for a push. Git names the destination by its
 * remote or, if the user gave one, by its URL: then the remotes that have it count, or else all.
 */
export async function remotesFor(
  repo: Repository,
  destination: string,
  url: string,
): Promise<string[]> {
  if (destination !== url) return [destination];
  const all = new Set<string>();
  const matching = new Set<string>();
  for (const { name, url: itsUrl } of await remoteUrls(repo)) {
    all.add(name);
    if (normalUrl(repo, itsUrl) === normalUrl(repo, url)) matching.add(name);
  }
  return [...(matching.size > 0 ? matching : all)];
}

/** `owner/name` of a hosted repository, which is the same over SSH and HTTPS, or the whole of a path. */
function repositoryAt(repo: Repository, url: string): string {
  const normal = normalUrl(repo, url);
  return isAbsolute(normal) ? normal : normal.toLowerCase().split(/[/:]/).slice(-2).join('/');
}

/** Whether one of `remotes` fetches from `url`, so that its remote-tracking branches tell what is there. */
export async function isFetchedFrom(
  repo: Repository,
  remotes: readonly string[],
  url: string,
): Promise<boolean> {
  const all = await remoteUrls(repo);
  const fetched = all.filter(({ name, isForFetch }) => isForFetch && remotes.includes(name));
  return fetched.some((remote) => repositoryAt(repo, remote.url) === repositoryAt(repo, url));
}

/** The commits at which any remote's branches have stood. */
export async function formerRemoteTips(repo: Repository): Promise<string[]> {
  return recordsOf(await repo.git([...WALK_REFLOG, '--format=%H', '--remotes', '--']));
}

/** Like `branchesOf`, less the branches that last moved by a push of ours. */
export async function fetchedBranchesOf(repo: Repository, remote: string): Promise<string[]> {
  const branches = branchesOf(repo, remote);
  const moves = await repo.git([...WALK_REFLOG, '--format=%gD %gs', ...branches, '--']);
  const pushed = moves.matchAll(/^(?:refs\/remotes\/)?(\S+)@\{0\} update by push/gm);
  const excluded = [`${remote}/HEAD`, ...[...pushed].map(([, name]) => name)];
  return [...excluded.map((name) => `--exclude=${name}`), ...branches];
}

/** The `git log` arguments that name a remote's branches, and not those of a remote such as `origin/old` as well. */
export function branchesOf(repo: Repository, remote: string): string[] {
  const nested = remotesIn(ownConfigText(repo)).filter((name) => name.startsWith(`${remote}/`));
  return [...nested.map((name) => `--exclude=${name}/*`), `--remotes=${remote}/*`];
}

export async function remoteNames(repo: Repository): Promise<string[]> {
  return recordsOf(await repo.git(['remote']));
}

/** The commits of `tip` that no remote-tracking branch has. */
export async function commitsOnNoRemote(repo: Repository, tip: string): Promise<Set<string>> {
  return new Set(recordsOf(await repo.git(['rev-list', tip, '--not', '--remotes', '--'])));
}
