let lastBreath = Date.now();

/** Long synchronous work calls this so that the timer which keeps the write lock alive gets its turn. */
export async function breathe(): Promise<void> {
  if (Date.now() - lastBreath < 250) return;
  await new Promise((resolve) => setImmediate(resolve));
  lastBreath = Date.now();
}
