// A worker thread, bundled apart. It reports the version of each folder that it is given.
import { type MessagePort, workerData } from 'node:worker_threads';
import { scanFolder, versionOf } from './folder-scan.js';

const { folders, port } = workerData as { folders: string[]; port: MessagePort };
for (const folder of folders) port.postMessage([folder, versionOf(scanFolder(folder))]);
