// git-lfs commits a pointer in place of a file. Its size and form are those of the git-lfs specification.
const MAX_POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.*\r?\n)*?oid sha256:([0-9a-f]{64})\r?\n/;

/** The id of the file that `bytes` point to, if they are a pointer. */
export function lfsOidOf(bytes: Buffer | undefined): string | undefined {
  const mayBePointer = bytes && bytes.length < MAX_POINTER_BYTES && bytes[0] === 'v'.charCodeAt(0);
  return mayBePointer ? POINTER.exec(bytes.toString('latin1'))?.[1] : undefined;
}
