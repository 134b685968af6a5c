// Finds a secret by its place in a command, a statement or a header.
import type { Match } from './match.js';
import { matchAt, readValue } from './read-value.js';
import { isKey, isPassword } from './values.js';

interface Form {
  /** The words that start it. */
  names: readonly string[];
  /** What lies between that word and the value. */
  upToValue: RegExp;
  accepts: (value: string) => boolean;
}

const isAnyPassword = (value: string): boolean => isPassword(value, 'literal');
/** For a flag that prose also mentions, or that other commands use for a port or a project. */
const isClearPassword = (value: string): boolean => isPassword(value, 'stated');
const isSession = (value: string): boolean => isKey(value, 'stated');

const FORMS: readonly Form[] = [
  {
    names: ['curl', 'http', 'wget'],
    upToValue:
      / (?:[^\r\n\0]{0,200}? )?(?:-[a-zA-Z]{0,3}u|-a|--user|--auth)[ =]?["']?[\w.@-]{1,60}:/y,
    accepts: isAnyPassword,
  },
  {
    names: ['mysql', 'mysqldump', 'mysqladmin', 'mariadb', '7z'],
    upToValue: /(?:-dump|-admin)? (?:[^\r\n\0]{0,200}? )?-p(?! )/y,
    accepts: isAnyPassword,
  },
  {
    names: ['echo', 'printf'],
    upToValue:
      / (?:-n )?(?:['"]?\w{1,30}:)?(?=\S{1,200} ?\|[^\r\n\0]{0,99}(?:-stdin|--with-token|sudo -S|passwd|secret ))/y,
    accepts: isClearPassword,
  },
  { names: ['SecureString'], upToValue: / (?:-String )?(?=['"])/y, accepts: isAnyPassword },
  { names: ['sshpass'], upToValue: / -p ?/y, accepts: isAnyPassword },
  {
    names: ['login', 'mongo', 'mongosh', 'mongodump', 'mongorestore', 'mysql', 'cqlsh'],
    upToValue: / (?:[^\r\n\0]{0,200}? )?-p[ =]/y,
    accepts: isClearPassword,
  },
  {
    names: ['sqlcmd', 'zip', 'unzip', 'mosquitto_pub', 'mosquitto_sub', 'ipmitool'],
    upToValue: / (?:[^\r\n\0]{0,200}? )?-P ?/y,
    accepts: isClearPassword,
  },
  {
    names: ['smbclient'],
    upToValue: / (?:[^\r\n\0]{0,200}? )?-U ?['"]?[^\s%]{1,60}%/y,
    accepts: isAnyPassword,
  },
  { names: ['redis-cli'], upToValue: / (?:[^\r\n\0]{0,200}? )?-a /y, accepts: isAnyPassword },
  { names: ['ldapsearch'], upToValue: / (?:[^\r\n\0]{0,200}? )?-w /y, accepts: isAnyPassword },
  {
    names: ['htpasswd'],
    upToValue: / -[a-zA-Z]{0,3}b\w{0,3}(?: \S{1,99}){1,2} /y,
    accepts: isClearPassword,
  },
  { names: ['requirepass', 'masterauth', 'AUTH'], upToValue: / /y, accepts: isClearPassword },
  {
    names: ['IDENTIFIED', 'identified'],
    upToValue: /(?: with \w{1,40})? by (?=['"])/iy,
    accepts: isAnyPassword,
  },
  // A line of .pgpass.
  { names: ['5432'], upToValue: /:[\w*-]{1,60}:[\w*-]{1,60}:/y, accepts: isClearPassword },
  { names: ['PASSWORD'], upToValue: / (?=')/y, accepts: isAnyPassword },
  {
    names: ['Cookie', 'cookie'],
    upToValue: /[^\r\n\0]{0,200}?(?:sess|sid|auth|jwt|remember)[\w.-]{0,30}=/iy,
    accepts: isSession,
  },
  { names: ['JSESSIONID', 'PHPSESSID', 'sessionid'], upToValue: /=/y, accepts: isSession },
];

const NAME = new RegExp(`\\b(?:${FORMS.flatMap(({ names }) => names).join('|')})\\b`, 'g');
/** A part of each name whose form has neither a flag nor a pipe. */
const NAME_WITHOUT_FLAG =
  /requirepass|masterauth|AUTH |IDENTIFIED|identified|PASSWORD|ookie|SESSI|sessionid|:5432:/;

/** Quicker than the search for all names. */
function mayHoldCommand(text: string): boolean {
  return text.includes('|') || / -[A-Za-z\d-]/.test(text) || NAME_WITHOUT_FLAG.test(text);
}

export function commandMatches(text: string): Match[] {
  if (!mayHoldCommand(text)) return [];
  const matches: Match[] = [];
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const end = index + name.length;
    for (const { names, upToValue, accepts } of FORMS) {
      const gap = names.includes(name) && matchAt(upToValue, text, end);
      if (!gap) continue;
      const { text: value, start } = readValue(text, end + gap[0].length);
      if (!accepts(value)) continue;
      const context = text.slice(index, start + value.length);
      matches.push({ kind: 'password', value, start, context });
    }
  }
  return matches;
}
