/** Returns a folder's version if the other thread has it by now. */
export type ScanAhead = (folder: string) => string | undefined;

/**
 * Has a second thread scan `folders` from the last to the first, while the caller goes from the first to the last.
 * Nobody waits for it: what it has not reported, or fails on, the caller scans itself.
 */
export async function scanAhead(folders: readonly string[]): Promise<ScanAhead> {
  const { MessageChannel, receiveMessageOnPort, Worker } = await import('node:worker_threads');
  const { port1, port2: port } = new MessageChannel();
  const worker = new Worker(`${__dirname}/scan-thread.cjs`, {
    workerData: { folders: folders.toReversed(), port },
    transferList: [port],
  });
  worker.on('error', () => undefined).unref();
  const versions = new Map<string, string>();
  let stopping: Promise<number> | undefined;
  return (folder) => {
    let report = receiveMessageOnPort(port1);
    while (report) {
      versions.set(...(report.message as [string, string]));
      report = receiveMessageOnPort(port1);
    }
    // The two have met, so all that the thread has left is scanned already.
    if (versions.has(folder)) stopping ??= worker.terminate();
    return versions.get(folder);
  };
}
