/** A hash of the sources and the lock file, set by the bundler. */
declare const BUILD_ID: string;
declare const VERSION: string;

declare module '#event-validator' {
  const validate: import('ajv').ValidateFunction;
  export default validate;
}
