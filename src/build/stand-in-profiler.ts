/** Stands in for secretlint's profiler, which loads `perf_hooks` even when it is switched off. */
export const secretLintProfiler = { mark: (): void => undefined };
