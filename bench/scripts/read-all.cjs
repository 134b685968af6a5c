// Baseline F: reads and parses every event file, and does nothing else.
const { readdirSync, readFileSync } = require('node:fs');

function readFolder(folder) {
  for (const item of readdirSync(folder, { withFileTypes: true })) {
    if (item.isDirectory()) readFolder(`${folder}/${item.name}`);
    else
      for (const line of readFileSync(`${folder}/${item.name}`, 'utf8').split('\n'))
        if (line) JSON.parse(line);
  }
}

readFolder('.handoff/events');
