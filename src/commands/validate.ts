import { plural } from '../core/text.js';
import { validate } from '../operations/validate.js';
import { printVerdict, tally } from '../terminal/findings.js';
import { print, printJson } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG, REV_FLAG } from './flags.js';

export default defineCommand({
  summary: 'Check the journal, its config and the history; exit 1 on faults',
  flags: { rev: REV_FLAG, json: JSON_FLAG },
  examples: ['validate', 'validate --rev HEAD --json'],
  async run({ repo, flags }) {
    const { exists, ...result } = await validate(repo, { rev: flags.rev });
    if (flags.json) {
      printJson(result);
    } else {
      printVerdict('stdout', result);
      print(`${exists ? plural(result.events, 'event') : 'no journal'}: ${tally(result)}`);
    }
    return result.valid ? 0 : 1;
  },
});
