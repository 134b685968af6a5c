import { DONE } from '../core/hook-table.js';
import { rejoinLefthook } from '../operations/rejoin-lefthook.js';
import type { Repository } from '../repo/repository.js';

export default async function rejoin(repo: Repository): Promise<number> {
  await rejoinLefthook(repo);
  return DONE;
}
