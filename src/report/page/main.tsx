// The entry point of the page's script.
import { render } from 'preact';
import { App } from './app.js';
import { report } from './report.js';
import './style/index.css';

document.title = `${report.title}: handoff report`;
render(<App />, document.body.appendChild(document.createElement('div')));
// The section that the address names did not exist when the browser looked for it.
document.getElementById(location.hash.slice(1))?.scrollIntoView();
