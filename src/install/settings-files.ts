// Edits the JSON and TOML files that belong to other programs, keeping their comments, order and layout.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import type { JsonArray, JsonObject, Node, ObjectProp, RootNode } from 'jsonc-morph';
import { errorMessage, Refusal } from '../core/errors.js';
import { type Place, valueAt } from '../core/json.js';
import { hasNulBytes, oneLine, shorten, withoutBom } from '../core/text.js';
import { isRecord } from '../journal/config.js';
import { readPlainFile, refuseLinks } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { ensureFile, type Step, withoutEmptyFolders } from './steps.js';

/** Each edit is from text to text. */
interface Format {
  parse(text: string): unknown;
  /** `value` is the whole file's value after the edit at `place`. */
  edit(text: string, value: object, place: Place): string;
}

function childOf(
  parent: JsonObject | JsonArray,
  key: string | number,
): Node | ObjectProp | undefined {
  return typeof key === 'number'
    ? (parent as JsonArray).elements()[key]
    : (parent as JsonObject).get(key);
}

function containerAt(root: RootNode, place: Place): JsonObject | JsonArray {
  let container: JsonObject | JsonArray = root.asObjectOrForce();
  for (const key of place) {
    const child = childOf(container, key);
    const node: Node = typeof key === 'number' ? child : (child as ObjectProp).value();
    container = node.asObject() ?? node.asArray();
  }
  return container;
}

async function jsonFormat(): Promise<Format> {
  const { parseStrict, parseToValueStrict } = await import('jsonc-morph');
  const dialect = { allowComments: true, allowTrailingCommas: true };
  return {
    parse: (text) => (text.trim() ? parseToValueStrict(text, dialect) : {}),
    edit(text, value, place) {
      const root = parseStrict(text, dialect);
      const parent = containerAt(root, place.slice(0, -1));
      const key = place.at(-1) as string | number;
      const wanted = valueAt(value, place);
      const existing = childOf(parent, key);
      if (typeof key === 'number' && existing) existing.remove();
      else if (typeof key === 'number') (parent as JsonArray).append(wanted);
      else if (wanted === undefined) existing?.remove();
      else if (existing) (existing as ObjectProp).setValue(wanted);
      else (parent as JsonObject).append(key, wanted);
      return root.toString();
    },
  };
}

async function tomlFormat(): Promise<Format> {
  const { parse, patch } = await import('@decimalturn/toml-patch');
  return { parse, edit: (text, value) => patch(text, value, { inlineTableStart: 2 }) };
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

/** One file and the edits that are planned for it. */
export class SettingsFile {
  private text: string;

  private constructor(
    readonly path: string,
    private readonly format: Format,
    private readonly original: string,
  ) {
    this.text = withoutBom(original);
  }

  /** A missing file reads as an empty one. One that cannot be parsed is refused. */
  static async open(repo: Repository, path: string): Promise<SettingsFile> {
    refuseLinks(repo.root, path);
    const bytes = readPlainFile(repo.root, path) ?? Buffer.alloc(0);
    const format = path.endsWith('.toml') ? await tomlFormat() : await jsonFormat();
    const file = new SettingsFile(path, format, bytes.toString());
    if (hasNulBytes(bytes) || !isUtf8(bytes)) throw file.refusal('it is not UTF-8');
    if (!isRecord(file.get([]))) throw file.refusal('it holds no object');
    return file;
  }

  refusal(cause: string): Refusal {
    return new Refusal(
      `${this.path}: ${shorten(oneLine(cause), 200)}; nothing was changed, so mend it and run this again`,
    );
  }

  get(place: Place): unknown {
    try {
      return valueAt(this.format.parse(this.text), place);
    } catch (error) {
      throw this.refusal(errorMessage(error));
    }
  }

  /** Sets a key, or adds to the end of a list. The objects and lists on the way are made as needed. */
  set(place: Place, value: unknown): void {
    const way = place.slice(0, -1);
    const key = place.at(-1) as string | number;
    const whole = this.get([]) as object;
    const parent = valueAt(whole, way);
    const isInList = typeof key === 'number';
    if (parent === undefined) return this.set(way, isInList ? [value] : { [key]: value });
    if (isInList ? !Array.isArray(parent) : !isRecord(parent))
      throw this.refusal(`"${way.join('.')}" is no ${isInList ? 'list' : 'object'}`);
    Object.assign(parent as object, { [key]: value });
    this.text = this.format.edit(this.text, whole, place);
  }

  /** Removes a value, and what that leaves empty. */
  remove(place: Place): void {
    const way = place.slice(0, -1);
    const key = place.at(-1) as string | number;
    const whole = this.get([]) as object;
    const parent = valueAt(whole, way) as Record<string, unknown> | unknown[];
    if (Array.isArray(parent)) parent.splice(key as number, 1);
    else delete parent[key];
    this.text = this.format.edit(this.text, whole, place);
    if (way.length > 0 && isEmpty(this.get(way))) this.remove(way);
  }

  /** No step if nothing was edited. A file with nothing left in it goes. */
  steps(repo: Repository): Step[] {
    const bom = this.original.startsWith('\ufeff') ? '\ufeff' : '';
    if (bom + this.text === this.original) return [];
    const content = /^[\s{}]*$/.test(this.text) ? undefined : bom + this.text;
    const steps = ensureFile(this.path, join(repo.root, this.path), content);
    return content ? steps : withoutEmptyFolders(steps, repo.root, this.path);
  }
}
