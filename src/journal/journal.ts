import type { Finding } from '../core/findings.js';
import type { Options, RenderSettings } from './config.js';
import type { Entry } from './entry.js';

/** A journal as read from one snapshot. */
export interface Journal {
  /** False where there is neither a config nor an event: the repository keeps only a history. */
  exists: boolean;
  /** The number of distinct valid events. */
  events: number;
  /** With references applied. Unless read complete, events that cannot show in HANDOFF.md are left out. */
  entries: Entry[];
  /** Open validations that `entries` leaves out. */
  omittedValidations: number;
  /** Identifies the set of events and the render settings. */
  fingerprint: string;
  settings: RenderSettings;
  options: Options;
  findings: Finding[];
}
