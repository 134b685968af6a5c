/** What makes a CommonJS file a function. The main bundle is built with it, since adding it later would copy the whole text. */
export const WRAPPER = {
  start: '(function (module, exports, require, __filename, __dirname) {',
  end: '\n})',
};
