import { parseConfigText } from '../core/config-text.js';
import { errorMessage, UnreadableFile } from '../core/errors.js';
import type { Finding } from '../core/findings.js';
import { CONFIG_FILE, isInHandoffFolder, RC_FILES } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { hasNulBytes, NOT_UTF8, textOf } from '../core/text.js';
import {
  checkConfig,
  checkOptions,
  configFault,
  DEFAULT_RECENT,
  isRecord,
  type Options,
  type RenderSettings,
} from '../journal/config.js';
import { BYTE_ORDER_MARK, jsonValueOf } from '../journal/parse.js';

export interface Config {
  exists: boolean;
  settings: RenderSettings;
  options: Options;
  findings: Finding[];
}

/** A JSON or YAML file that could be read. */
interface DataFile {
  path: string;
  text: string;
  value: unknown;
}

export function unreadableFinding(error: unknown): Finding {
  if (!(error instanceof UnreadableFile)) throw error;
  return { rule: 'invalid', path: error.path, line: 1, ...error.problem };
}

async function parse(path: string, text: string): Promise<unknown> {
  const isRcFile = RC_FILES.some((file) => file === path);
  if (!isRcFile) return JSON.parse(text);
  if (text.trim() === '') return undefined;
  return parseConfigText(path, text);
}

function lineOfSyntaxError(text: string, error: unknown): number {
  const yamlLine = (error as { mark?: { line: number } }).mark?.line;
  if (yamlLine !== undefined) return yamlLine + 1;
  const position = Number(/position (\d+)/.exec(errorMessage(error))?.[1] ?? 0);
  return text.slice(0, position).split('\n').length;
}

/** Undefined if the file is missing or, with a finding added to `findings`, cannot be read. */
export async function readDataFile(
  snapshot: Snapshot,
  path: string,
  findings: Finding[],
): Promise<DataFile | undefined> {
  let text = '';
  try {
    const bytes = await snapshot.read(path);
    if (!bytes) return undefined;
    if (hasNulBytes(bytes)) throw new UnreadableFile(path, NOT_UTF8);
    text = textOf(bytes);
    if (isInHandoffFolder(path) && bytes.toString().length > text.length)
      findings.push({ rule: 'advice', path, line: 1, ...BYTE_ORDER_MARK });
  } catch (error) {
    findings.push(unreadableFinding(error));
    return undefined;
  }
  try {
    return { path, text, value: await parse(path, text) };
  } catch (error) {
    const format = path.endsWith('.yaml') ? 'YAML' : 'JSON';
    findings.push(configFault(path, `not valid ${format}`, lineOfSyntaxError(text, error)));
    return undefined;
  }
}

/** Our key of package.json. A package.json that is broken is not ours to report. */
async function readPackageOptions(snapshot: Snapshot): Promise<DataFile | undefined> {
  const path = 'package.json';
  const text = textOf(await readIfReadable(snapshot, path));
  const manifest = text.includes('"handoff-hooks"') ? jsonValueOf(text) : undefined;
  return isRecord(manifest) ? { path, text, value: manifest['handoff-hooks'] } : undefined;
}

/** For each option, config.json wins over the rc files, and they over package.json. */
export async function readConfig(snapshot: Snapshot): Promise<Config> {
  const findings: Finding[] = [];
  const [configFile, ...weakestFirst] = await Promise.all([
    readDataFile(snapshot, CONFIG_FILE, findings),
    readPackageOptions(snapshot),
    ...RC_FILES.toReversed().map((path) => readDataFile(snapshot, path, findings)),
  ]);
  const exists = configFile !== undefined || findings.some(({ path }) => path === CONFIG_FILE);
  const config = configFile && checkConfig(configFile.text, configFile.value);
  const others = weakestFirst.map((file) => file && checkOptions(file.path, file.text, file.value));
  const options: Options = {};
  for (const source of [...others, config]) {
    Object.assign(options, source?.options);
    findings.push(...(source?.findings ?? []));
  }
  return { exists, settings: config?.settings ?? { recent: DEFAULT_RECENT }, options, findings };
}
