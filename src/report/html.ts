// The one file: the page's code, its style and its data, under a policy that allows nothing else.
import { createHash } from 'node:crypto';
import { jsonEscape } from '../core/text.js';
import { assembleData, type Sources } from './assemble.js';
import { DATA_ELEMENT } from './data.js';
import { MAX_DATA_BYTES, tighter, USUAL_LIMITS } from './limits.js';
import { SafeText } from './safe-text.js';

/** The bundles that the build makes of `page/`. */
export interface PageCode {
  script: string;
  style: string;
}

/** Without a `<`, no text can end the element that holds the JSON. */
function fittedJson(sources: Sources, safe: SafeText): string {
  for (let limits = USUAL_LIMITS; ; limits = tighter(limits)) {
    const json = JSON.stringify(assembleData(sources, limits, safe)).replaceAll('<', jsonEscape);
    if (Buffer.byteLength(json) <= MAX_DATA_BYTES) return json;
  }
}

function hashSource(code: string): string {
  return `'sha256-${createHash('sha256').update(code).digest('base64')}'`;
}

function policyFor({ script, style }: PageCode): string {
  return [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    // The browser then refuses to turn any string into markup.
    "require-trusted-types-for 'script'",
  ].join('; ');
}

/** `secrets` are the values to mask, wherever they stand. */
export function reportHtml(sources: Sources, secrets: readonly string[], code: PageCode): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(code)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Handoff report</title>
<style>${code.style}</style>
</head>
<body>
<noscript>This report needs JavaScript, though no network. Save it and open it in a browser.</noscript>
<script type="application/json" id="${DATA_ELEMENT}">${fittedJson(sources, new SafeText(secrets))}</script>
<script>${code.script}</script>
</body>
</html>
`;
}
