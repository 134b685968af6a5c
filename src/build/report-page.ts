import type { BuildOptions } from 'esbuild';

/** Makes dist/report-page.js and dist/report-page.css, which `report` copies into the HTML file. */
export const REPORT_PAGE = {
  entryPoints: { 'report-page': 'src/report/page/main.tsx' },
  bundle: true,
  platform: 'browser',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  outdir: 'dist',
  metafile: true,
  minify: true,
  lineLimit: 200,
  logLevel: 'warning',
  banner: { js: '/* handoff-hooks, with Preact (c) Jason Miller. Both under the MIT licence. */' },
} satisfies BuildOptions;
