// A program that reads the whole journal through the library and renders it.
const { readJournal, render } = require('../../dist/index.cjs');

readJournal('.').then(render);
