// The executable imports this first, before anything that an old Node would fail on.
import { OLDEST_NODE, PASS_ON } from '../core/hook-table.js';

if (parseInt(process.versions.node) < OLDEST_NODE) {
  console.error(
    `handoff-hooks: needs Node ${OLDEST_NODE} or newer, and ${process.execPath} is ${process.versions.node}; ` +
      'run `npx handoff-hooks install` with a newer one',
  );
  process.exit(process.argv[2] === 'hook-pre-commit' ? PASS_ON : 2);
}
