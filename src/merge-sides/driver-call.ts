import type { Sides } from '../merge/events.js';

/** What git hands a merge driver. */
export interface DriverCall {
  contents: Sides<Buffer>;
  /** What git would write beside the conflict markers. Empty before git 2.44. */
  labels: Sides<string>;
}
