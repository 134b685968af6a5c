import { resolve } from 'node:path';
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
  const remotes = [
    ...(await repo.git(['remote', '--verbose'])).matchAll(/^(.*)\t(.*) \((?:fetch|push)\)/gm),
  ];
  const matching = remotes.filter(
    ([, , own = '']) => normalUrl(repo, own) === normalUrl(repo, url),
  );
  return [...new Set((matching.length > 0 ? matching : remotes).map(([, name = '']) => name))];
}

/** The commits of `tip` that no remote-tracking branch has. */
export async function commitsOnNoRemote(repo: Repository, tip: string): Promise<Set<string>> {
  return new Set((await repo.git(['rev-list', tip, '--not', '--remotes', '--'])).split('\n'));
}
