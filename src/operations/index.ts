// The operations behind the commands. The other files in this folder are the work of the hooks and drivers.
export * from './add.js';
export * from './archive.js';
export * from './check.js';
export * from './close.js';
export * from './diff.js';
export * from './doctor.js';
export * from './history.js';
export * from './init.js';
export * from './install.js';
export * from './log.js';
export * from './render.js';
export * from './repair.js';
export * from './status.js';
export * from './sync.js';
export * from './tail.js';
export * from './uninstall.js';
export * from './validate.js';
