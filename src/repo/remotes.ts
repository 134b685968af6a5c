import { resolve } from 'node:path';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

/** One spelling for the ways of writing a URL or a path that lead to the same repository. */
function normalUrl(repo: Repository, url: string): string {
  const place = url.replace(/^file:\/\//, '');
  const isPath = !/^[^/]+:/.test(place);
  const absolute = isPath ? resolve(repo.root, place) : place;
  return absolute.replace(/\/*(?:\.git)?\/*$/, '');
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
  const listing = await repo.git(['remote', '--verbose']);
  const all = new Set<string>();
  const matching = new Set<string>();
  for (const [, name = '', itsUrl = ''] of listing.matchAll(/^(.*)\t(.*) \((?:fetch|push)\)/gm)) {
    all.add(name);
    if (normalUrl(repo, itsUrl) === normalUrl(repo, url)) matching.add(name);
  }
  return [...(matching.size > 0 ? matching : all)];
}

export async function remoteNames(repo: Repository): Promise<string[]> {
  return recordsOf(await repo.git(['remote']));
}

/** The commits of `tip` that no remote-tracking branch has. */
export async function commitsOnNoRemote(repo: Repository, tip: string): Promise<Set<string>> {
  return new Set(recordsOf(await repo.git(['rev-list', tip, '--not', '--remotes', '--'])));
}
