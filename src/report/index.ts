// The entry point of dist/report.cjs, which only `report` loads.
export { otherTexts } from './assemble.js';
export { reportHtml } from './html.js';
export { USUAL_LIMITS } from './limits.js';
export { chosenEntries, outlineOf } from './outline.js';
