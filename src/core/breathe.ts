let lastBreath = Date.now();

/** Long synchronous work calls this so that timers and signal handlers get their turn: the write lock is kept alive by one, and Ctrl-C arrives through the other. */
export async function breathe(): Promise<void> {
  if (Date.now() - lastBreath < 250) return;
  await new Promise((resolve) => setImmediate(resolve));
  lastBreath = Date.now();
}
