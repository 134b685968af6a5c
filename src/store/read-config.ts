import { errorMessage, UnreadableFile } from '../core/errors.js';
import type { Finding } from '../core/findings.js';
import { CONFIG_FILE } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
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
import { jsonValueOf } from '../journal/parse.js';

export const RC_FILES = ['.handoffrc.json', '.handoffrc.yaml'] as const;

export interface Config {
  exists: boolean;
  settings: RenderSettings;
  options: Options;
  findings: Finding[];
}

export function unreadableFinding(error: unknown): Finding {
  if (!(error instanceof UnreadableFile)) throw error;
  return { rule: 'invalid', path: error.path, line: 1, message: error.reason };
}

/** Only cosmiconfig's loaders are used: its explorer would run JavaScript config and `$import` from the working tree. */
async function parse(path: string, text: string): Promise<unknown> {
  if (!RC_FILES.some((file) => file === path)) return JSON.parse(text);
  const { defaultLoadersSync } = await import('cosmiconfig');
  return text.trim()
    ? defaultLoadersSync[path.endsWith('.yaml') ? '.yaml' : '.json'](path, text)
    : undefined;
}

function syntaxFinding(path: string, text: string, error: unknown): Finding {
  const [, position] = /position (\d+)/.exec(errorMessage(error)) ?? [];
  const yamlLine = (error as { mark?: { line: number } }).mark?.line;
  const line =
    yamlLine === undefined ? text.slice(0, Number(position ?? 0)).split('\n').length : yamlLine + 1;
  return configFault(path, `not valid ${path.endsWith('.yaml') ? 'YAML' : 'JSON'}`, line);
}

/** A JSON or YAML file's value. Undefined if the file is missing or, with a finding added, cannot be read. */
export async function readDataFile(
  snapshot: Snapshot,
  path: string,
  findings: Finding[],
): Promise<{ text: string; value: unknown } | undefined> {
  const bytes = await snapshot
    .read(path)
    .catch((error: unknown) => void findings.push(unreadableFinding(error)));
  if (!bytes) return undefined;
  const text = textOf(bytes);
  if (hasNulBytes(bytes))
    return void findings.push({ rule: 'invalid', path, line: 1, message: NOT_UTF8 });
  return parse(path, text).then(
    (value) => ({ text, value }),
    (error: unknown) => void findings.push(syntaxFinding(path, text, error)),
  );
}

/** A package.json that is broken is not ours to report. */
async function packageOptions(snapshot: Snapshot): Promise<{ text: string; value: unknown }> {
  const text = textOf(await snapshot.read('package.json').catch(ignoreUnreadable));
  const manifest = text.includes('"handoff-hooks"') ? jsonValueOf(text) : undefined;
  return { text, value: isRecord(manifest) ? manifest['handoff-hooks'] : undefined };
}

/** For each option, config.json wins over the rc files, and they over package.json. */
export async function readConfig(snapshot: Snapshot): Promise<Config> {
  const findings: Finding[] = [];
  const paths = [CONFIG_FILE, ...RC_FILES];
  const [manifest, file, ...rcFiles] = await Promise.all([
    packageOptions(snapshot),
    ...paths.map((path) => readDataFile(snapshot, path, findings)),
  ]);
  const own = file && checkConfig(file.text, file.value);
  const sources = [
    checkOptions('package.json', manifest.text, manifest.value),
    ...RC_FILES.map((path, index) =>
      checkOptions(path, rcFiles[index]?.text ?? '', rcFiles[index]?.value),
    ).reverse(),
    ...(own ? [own] : []),
  ];
  return {
    exists: own !== undefined || findings.some(({ path }) => path === CONFIG_FILE),
    settings: own?.settings ?? { recent: DEFAULT_RECENT },
    options: Object.assign({}, ...sources.map((source) => source.options)) as Options,
    findings: [...findings, ...sources.flatMap((source) => source.findings)],
  };
}
