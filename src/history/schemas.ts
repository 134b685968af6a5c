// An OpenSpec schema says, among other things, which files of a change hold its tasks.
import { parseConfigText } from '../core/config-text.js';
import { UnreadableFile } from '../core/errors.js';
import { valueAt } from '../core/json.js';
import { OPENSPEC_CONFIG_FILES, SCHEMAS_FOLDER } from '../core/layout.js';
import { itemsByName, type Snapshot } from '../core/snapshot.js';
import type { ChangeFolder } from './change-folders.js';
import { pathIn } from './packages.js';
import type { TextReader } from './text-reader.js';

/** The text of each `schema.yaml` that OpenSpec keeps for the user outside any repository, by name. */
export type UserSchemas = ReadonlyMap<string, string>;

interface YamlFile {
  path: string;
  text: string;
}

interface SchemaChoice {
  name: string | undefined;
  /** The file that names it. */
  source: string | undefined;
}

/** The only schema that comes with OpenSpec. It tracks `tasks.md`. */
const DEFAULT_SCHEMA = 'spec-driven';
const METADATA_FILE = '.openspec.yaml';
const YAML_EXTENSION = /\.ya?ml$/;
const NOT_YAML = {
  message: 'the file is not valid YAML',
  fix: 'mend it, as OpenSpec needs it too',
};

const UNKNOWN_SCHEMA = {
  message: 'the schema that it names was not found, so only tasks.md is read',
  fix: 'see `openspec schemas`',
};

/** From one commit to the next, these files rarely change. */
const parsedTexts = new Map<string, unknown>();

/** Throws for a text that is not YAML. */
async function parseYaml({ path, text }: YamlFile): Promise<unknown> {
  if (parsedTexts.size > 1000) parsedTexts.clear();
  if (parsedTexts.has(text)) return parsedTexts.get(text);
  const value = await parseConfigText(path, text);
  parsedTexts.set(text, value);
  return value;
}

function textFieldOf(value: unknown, ...place: string[]): string | undefined {
  const field = valueAt(value, place);
  return typeof field === 'string' && field !== '' ? field : undefined;
}

/** `apply.tracks`, or else what the artifact with the id `tasks` generates. */
function patternTrackedBy(schema: unknown): string | undefined {
  const tracks = textFieldOf(schema, 'apply', 'tracks');
  const artifacts = valueAt(schema, ['artifacts']);
  if (tracks || !Array.isArray(artifacts)) return tracks;
  const tasksArtifact: unknown = artifacts.find((each) => textFieldOf(each, 'id') === 'tasks');
  return textFieldOf(tasksArtifact, 'generates');
}

/** Finds the schema of a change in the order in which OpenSpec looks for it. */
export class SchemaFinder {
  constructor(
    private readonly texts: TextReader,
    private readonly userSchemas: UserSchemas,
  ) {}

  /** The path or glob of the change's task files. Undefined if no schema of one's own gives one. */
  async trackedPattern(change: ChangeFolder): Promise<string | undefined> {
    const schemasFolder = pathIn(change.package, SCHEMAS_FOLDER);
    const projectSchemas = await itemsByName(change.snapshot, schemasFolder);
    const hasSchemas = projectSchemas.size > 0 || this.userSchemas.size > 0;
    // Without tasks.md, a schema that we cannot see, as behind a link, may be why no task is found.
    if (!hasSchemas && (await itemsByName(change.snapshot, change.path)).has('tasks.md'))
      return undefined;

    const { name, source } = await this.choiceOf(change);
    if (name === undefined) return undefined;
    const inProject = projectSchemas.has(name)
      ? await this.firstFile(change.snapshot, [`${schemasFolder}/${name}/schema.yaml`])
      : undefined;
    const file = inProject ?? this.userSchema(name);
    if (file) return patternTrackedBy(await this.valueOf(change.snapshot, file));
    if (source && name !== DEFAULT_SCHEMA)
      this.texts.report(new UnreadableFile(source, UNKNOWN_SCHEMA), change.snapshot);
    return undefined;
  }

  /** The change's own metadata decides, then the package's config. */
  private async choiceOf({ snapshot, path, package: folder }: ChangeFolder): Promise<SchemaChoice> {
    const metadata = await this.firstFile(snapshot, [`${path}/${METADATA_FILE}`]);
    if (metadata) return { name: await this.nameIn(snapshot, metadata), source: metadata.path };

    const configPaths = OPENSPEC_CONFIG_FILES.map((each) => pathIn(folder, each));
    const config = await this.firstFile(snapshot, configPaths);
    const name = config && (await this.nameIn(snapshot, config));
    return { name: name ?? DEFAULT_SCHEMA, source: config?.path };
  }

  private async nameIn(snapshot: Snapshot, file: YamlFile): Promise<string | undefined> {
    return textFieldOf(await this.valueOf(snapshot, file), 'schema')?.replace(YAML_EXTENSION, '');
  }

  private userSchema(name: string): YamlFile | undefined {
    const text = this.userSchemas.get(name);
    return text === undefined ? undefined : { path: `schemas/${name}/schema.yaml`, text };
  }

  private async firstFile(snapshot: Snapshot, paths: string[]): Promise<YamlFile | undefined> {
    for (const path of paths) {
      const text = await this.texts.read(snapshot, path);
      if (text !== undefined) return { path, text };
    }
    return undefined;
  }

  private async valueOf(snapshot: Snapshot, file: YamlFile): Promise<unknown> {
    try {
      return await parseYaml(file);
    } catch {
      this.texts.report(new UnreadableFile(file.path, NOT_YAML), snapshot);
      return undefined;
    }
  }
}
