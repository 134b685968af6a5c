// Stands in for signal-exit, which would put handlers for 17 signals on every program that uses the library.
// What a signal then leaves behind is what a kill does, and that is planned for.
function onExit(cleanUp: () => void): () => void {
  process.on('exit', cleanUp);
  return () => void process.off('exit', cleanUp);
}

module.exports = { onExit };
