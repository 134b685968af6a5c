// Preloaded into a run, to record its peak memory in kilobytes.
process.on('exit', () =>
  require('node:fs').writeFileSync(
    `${process.env.HOME}/peak`,
    String(process.resourceUsage().maxRSS),
  ),
);
