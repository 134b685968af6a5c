// Tarballs of this program, in the layout of `npm pack`.
import { runtimeContents } from '../runtime.js';

const MANIFEST = { name: 'handoff-hooks', version: VERSION, bin: 'dist/cli.cjs' };

/** The running program, not yet compressed. The same build always gives the same bytes. */
export async function ownArchive(): Promise<Buffer> {
  const { createTar } = await import('nanotar');
  const contents = runtimeContents().set('package.json', Buffer.from(JSON.stringify(MANIFEST)));
  const paths = [...contents.keys()].sort();
  const files = paths.map((path) => ({ name: `package/${path}`, data: contents.get(path) }));
  return Buffer.from(createTar(files, { attrs: { mtime: 0, mode: '644' } }));
}

export async function compress(archive: Buffer): Promise<Buffer> {
  const { gzipSync } = await import('node:zlib');
  return gzipSync(archive, { level: 9 });
}

/** Undefined if the bytes are no gzip file. */
export async function decompress(bytes: Buffer): Promise<Buffer | undefined> {
  const { gunzipSync } = await import('node:zlib');
  try {
    return gunzipSync(bytes);
  } catch {
    return undefined;
  }
}

export async function holdsProgram(bytes: Buffer): Promise<boolean> {
  const { parseTar } = await import('nanotar');
  const archive = await decompress(bytes);
  if (!archive) return false;
  try {
    // The library reads from the start of the memory behind a Buffer, so it gets a copy.
    const files = parseTar(new Uint8Array(archive), { metaOnly: true });
    return files.some(({ name }) => name === 'package/dist/main.cjs');
  } catch {
    return false;
  }
}
