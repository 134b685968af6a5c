// Only cosmiconfig's loaders are used: its explorer would run JavaScript config and `$import` from the working tree.

/** The value of a JSON file's text, or else a YAML file's. Throws for a text that does not parse. */
export async function parseConfigText(path: string, text: string): Promise<unknown> {
  const { defaultLoadersSync } = await import('cosmiconfig');
  return defaultLoadersSync[path.endsWith('.json') ? '.json' : '.yaml'](path, text);
}
