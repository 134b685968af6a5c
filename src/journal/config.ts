import type { Finding } from '../core/findings.js';
import { CONFIG_FILE } from '../core/layout.js';

export const DEFAULT_RECENT = 20;
export const DEFAULT_CONFIG = { version: 1, max_recent_events_in_markdown: DEFAULT_RECENT };

/** The product's own options. */
export interface Options {
  /** The only branch on which the generated files change. */
  trunk?: string | undefined;
  /** Text that looks like a secret and is none. */
  allowSecrets?: string[] | undefined;
}

/** What the render takes from `.handoff/config.json`, and from nowhere else. */
export interface RenderSettings {
  recent: number;
  trunk?: string | undefined;
}

type Checked<T> = T & { findings: Finding[] };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function configFault(path: string, message: string, line = 1): Finding {
  return {
    rule: 'invalid',
    path,
    line,
    message,
    fix: 'edit the file, then run `git handoff validate`',
  };
}

/** A fault of one key, on the line where the key stands. */
function keyFault(path: string, text: string, key: string, problem: string): Finding {
  const textBefore = text.slice(0, Math.max(text.indexOf(key), 0));
  return configFault(path, `${key} ${problem}`, textBefore.split('\n').length);
}

function isListOfText(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string' && item.trim());
}

export function checkOptions(
  path: string,
  text: string,
  value: unknown,
): Checked<{ options: Options }> {
  if (value === undefined || value === null) return { options: {}, findings: [] };
  if (!isRecord(value))
    return { options: {}, findings: [configFault(path, 'the options must be an object')] };
  const options: Options = {};
  const findings: Finding[] = [];
  for (const [key, option] of Object.entries(value)) {
    if (key === 'trunk') {
      if (isBranchName(option)) options.trunk = option;
      else findings.push(keyFault(path, text, key, 'must be a branch name'));
    } else if (key === 'allowSecrets') {
      if (isListOfText(option)) options.allowSecrets = option;
      else findings.push(keyFault(path, text, key, 'must be a list of non-blank strings'));
    } else {
      // Only advice: a teammate's newer version may know the option.
      const unknown = keyFault(
        path,
        text,
        key,
        'is no option of this version, which knows trunk and allowSecrets',
      );
      findings.push({ ...unknown, rule: 'advice' });
    }
  }
  return { options, findings };
}

export function isBranchName(value: unknown): value is string {
  return typeof value === 'string' && /^(?!-)(?!.*(?:\.\.|@\{))[^\s\p{Cc}~^:?*[\\]+$/u.test(value);
}

export function checkConfig(
  text: string,
  value: unknown,
): Checked<{ settings: RenderSettings; options: Options }> {
  const settings: RenderSettings = { recent: DEFAULT_RECENT };
  if (!isRecord(value))
    return {
      settings,
      options: {},
      findings: [configFault(CONFIG_FILE, 'the config must be a JSON object')],
    };
  const { options, findings } = checkOptions(CONFIG_FILE, text, value.hooks);
  const { version = 1, max_recent_events_in_markdown: recent = DEFAULT_RECENT } = value;
  if (version !== 1)
    findings.push(
      keyFault(
        CONFIG_FILE,
        text,
        'version',
        'must be 1, the only journal format that this release reads',
      ),
    );
  if (typeof recent === 'number' && Number.isInteger(recent) && recent >= 0)
    settings.recent = recent;
  else
    findings.push(
      keyFault(
        CONFIG_FILE,
        text,
        'max_recent_events_in_markdown',
        'must be a whole number, 0 or more',
      ),
    );
  return { settings: { ...settings, trunk: options.trunk }, options, findings };
}
