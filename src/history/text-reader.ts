import { UnreadableFile } from '../core/errors.js';
import type { Snapshot } from '../core/snapshot.js';
import { hasNulBytes, NOT_UTF8, textOf } from '../core/text.js';

export type OnUnreadable = (error: UnreadableFile, snapshot: Snapshot) => void;

/** Reads the files that users write. One that cannot be understood is reported, and reads as missing. */
export class TextReader {
  constructor(readonly report: OnUnreadable = () => undefined) {}

  async read(snapshot: Snapshot, path: string): Promise<string | undefined> {
    try {
      const bytes = await snapshot.read(path);
      if (hasNulBytes(bytes)) throw new UnreadableFile(path, NOT_UTF8);
      return bytes && textOf(bytes);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.report(error, snapshot);
      return undefined;
    }
  }
}
