import { UnreadableFile } from './errors.js';

export const MAX_EVENT_BYTES = 2 ** 20;
export const MAX_NESTING = 64;
export const MAX_FILE_BYTES = 64 * 2 ** 20;

export function tooLarge(path: string): UnreadableFile {
  return new UnreadableFile(path, {
    message: 'the file is past the limit of 64 MiB',
    fix: 'split it into smaller files',
  });
}

export function symbolicLink(path: string): UnreadableFile {
  return new UnreadableFile(path, {
    message: 'this is a symbolic link, which is never followed',
    fix: 'replace it with a real file or folder',
  });
}
