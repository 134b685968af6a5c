// Names a process so that another can tell, later, whether it still runs.
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode } from '../core/errors.js';
import { hashOf } from '../core/hash.js';

export interface ProcessName {
  pid: number;
  /** Tells it from a later process with the same number. Empty where the system does not say. */
  startTime: string;
  /** The machine and container. A process number means nothing in another one. */
  space: string;
}

/** Linux's own view. In a sandbox, /proc may be missing or belong to another set of processes. */
function hasOwnProcFolder(): boolean {
  return existsSync('/proc/self/ns/pid') && readlinkSync('/proc/self') === String(process.pid);
}

function linuxStatusOf(pid: number): { state: string; startTime: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The fields that follow the program's name, as proc(5) lists them.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { state: fields[0] ?? '', startTime: fields[19] ?? '' };
  } catch {
    return undefined;
  }
}

export function thisProcess(): ProcessName {
  const container = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : '';
  const status = hasOwnProcFolder() ? linuxStatusOf(process.pid) : undefined;
  return {
    pid: process.pid,
    startTime: status?.startTime ?? '',
    space: hashOf(`${hostname()} ${container}`, 8),
  };
}

/** True only if that is certain. A paused process has not ended, and nor has one that we cannot see. */
export function hasEnded(other: ProcessName, self: ProcessName): boolean {
  if (other.space !== self.space) return false;
  try {
    process.kill(other.pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return true;
  }
  const status = self.startTime && other.startTime ? linuxStatusOf(other.pid) : undefined;
  if (!status) return false;
  const isZombie = status.state === 'Z';
  return isZombie || status.startTime !== other.startTime;
}
