/** Stands in for secretlint's profiler, which cannot be switched off, loads `perf_hooks` and keeps every mark for good. */
export const secretLintProfiler = { mark: (): void => undefined };
