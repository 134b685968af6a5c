// Stands in for worker_threads in the executable, where only the main thread writes files.
// write-file-atomic would load all of that module, which takes a millisecond, for this one number.
export const threadId = 0;
