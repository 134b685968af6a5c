// Our entries in an agent's settings: two hooks, and the MCP server.
import { isRecord } from '../../journal/config.js';
import { type Place, valueAt } from '../../core/json.js';
import type { SettingsFile } from '../settings-files.js';
import { type AgentSetup, HOOK_SCRIPT, hooksOf, SERVER, SERVER_NAME } from './table.js';

function listAt(value: unknown, place: Place): unknown[] {
  const found = valueAt(value, place);
  return Array.isArray(found) ? found : [];
}

function isOurHandler(handler: unknown): boolean {
  return isRecord(handler) && String(handler.command).includes(HOOK_SCRIPT);
}

/** The place of our handler for one event: that of its whole group, if nothing else is in there. */
function placeOfHook(file: SettingsFile, event: string): Place | undefined {
  for (const [index, group] of listAt(file.get([]), ['hooks', event]).entries()) {
    const handlers = listAt(group, ['hooks']);
    const position = handlers.findIndex(isOurHandler);
    if (position < 0) continue;
    const groupPlace = ['hooks', event, index];
    return handlers.length === 1 ? groupPlace : [...groupPlace, 'hooks', position];
  }
  return undefined;
}

export function addHooks(file: SettingsFile, agent: AgentSetup): void {
  for (const { event, handler } of hooksOf(agent)) {
    if (placeOfHook(file, event)) continue;
    const end = listAt(file.get([]), ['hooks', event]).length;
    file.set(['hooks', event, end], { hooks: [handler] });
  }
}

export function removeHooks(file: SettingsFile, agent: AgentSetup): void {
  for (const { event } of hooksOf(agent)) {
    // A merge can leave the same hook there twice.
    for (let place = placeOfHook(file, event); place; place = placeOfHook(file, event))
      file.remove(place);
  }
}

function isOurServer(server: unknown): boolean {
  const words = [valueAt(server, ['command']), ...listAt(server, ['args'])].join(' ');
  return /\bhandoff(?:-hooks)? mcp$/.test(words);
}

export function addServer(file: SettingsFile, { serversKey }: AgentSetup): void {
  const place = [serversKey, SERVER_NAME];
  const existing = file.get(place);
  if (existing === undefined) file.set(place, SERVER);
  else if (!isOurServer(existing))
    throw file.refusal(`another server has the name "${SERVER_NAME}"`);
}

export function removeServer(file: SettingsFile, { serversKey }: AgentSetup): void {
  const place = [serversKey, SERVER_NAME];
  if (isOurServer(file.get(place))) file.remove(place);
}
