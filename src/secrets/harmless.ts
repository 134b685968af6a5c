// Values that stand where a secret could, and are none.
import { hasBothCases, hasRandomPart, looksRandom } from './randomness.js';

const STAND_IN_WORD =
  /your|example|change[_-]?(?:me|it|this)|replace|redacted|placeholder|dummy|fake|sample|masked|hidden|removed|omitted|insert|not[_-]?a?[_-]?real|[_-]here$|^todo|^tbd|^some(?:thing|where)|deadbeef/i;
const DEFAULT =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbit(?:mq)?|elastic|neo4j|minio(?:admin|123)?|grafana|keycloak|airflow|wordpress|oracle|tiger|docker|vagrant|raspberry|ubuntu|root|admin|guest|user|test(?:ing)?|dev|demo|local(?:host)?|default|foo|bar|foobar|abc123|123456(?:78?9?)?|x-oauth-basic)$/i;
/** `password`, `db_pass`, `mysecret`, `testtoken`: the label over again. */
const LABEL_AS_VALUE =
  /^(?:my|the|some|a|new|old|db|dev|test|local|root|user|app|api|access|auth|secret|wrong|bad){0,2}(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key)$/i;
const KEYWORD =
  /^(?:none|null|nil|undefined|true|false|yes|empty|blank|unset|required|optional|string|str|text|varchar|boolean|number|value|include|omit|same-origin|enabled|disabled|missing|invalid|expired|prompt|stdin|inherit|unchanged|unknown)$/i;
const TECHNICAL_TERM =
  /^(?:argon2|[bs]crypt|pbkdf2|sha-?\d|md5|hmac|aes|rsa|ecdsa|ed25519|x25519|x\.?509|secp\d|[x]?chacha20|[hrep]s(?:256|384|512)|base(?:32|58|64)|utf-?\d|oauth2|fido2|pkcs|scram|ntlm|saml2|tls|ssl|http\d|ipv\d|rfc|iso-?\d|cve-|u?int\d|float\d|uuidv?\d|[co]l?\d{3}k_|auth0|1password|webauthn|zxcvbn|log4j|i18n|win32|x86|arm64|ga4|caching_sha2)/i;

function isVariable(value: string): boolean {
  if (/\$[{(]|\{\{|#\{|%\(/.test(value)) return true;
  return /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-zA-Z_]*|\d|env:\w+)(?![\w!@#$%^*])|%\w+%|%[sv]$|[:@][a-z_]+$)/.test(
    value,
  );
}

function isMask(value: string): boolean {
  return /\*{3}|x{5}|X{5}|(?:x{4}|X{4})$|^xxx|0{12}|\.{3}|[…•●]/.test(value);
}

function isInBrackets(value: string): boolean {
  return /^(?:<[\w .:/|-]*>?|\[[\w .:-]*\]?|\{[\w .:]*\}?|\([\w .]*\)?|__\w+__)$/.test(value);
}

/** A variable, a mask or words such as `your-key-here`. */
export function isPlaceholder(value: string): boolean {
  if (isVariable(value) || isInBrackets(value) || isMask(value)) return true;
  // A long random value spells `fake` now and then.
  const isLongAndRandom = value.length > 48 && looksRandom(value);
  return !isLongAndRandom && (STAND_IN_WORD.test(value) || /abcdefgh|123456789/i.test(value));
}

function isWellKnown(value: string): boolean {
  const letters = value.replace(/[_-]/g, '');
  return DEFAULT.test(value) || KEYWORD.test(value) || LABEL_AS_VALUE.test(letters);
}

function isAddress(value: string): boolean {
  if (/\]\(|@sha\d+:|[a-z]:\/\//.test(value)) return true;
  if (/^(?:arn:|urn:|vault:|ssm:|env:|file:)/i.test(value)) return true;
  return /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$/.test(value);
}

function isPath(value: string): boolean {
  if (/^(?:~|\.\.?|[A-Z]:)[/\\]/.test(value)) return true;
  if (/^[\w./@-]+\.[a-z]{1,5}(?::\d+){0,2}$/.test(value) && !looksRandom(value)) return true;
  if (/^[a-z._-]{2,}(?:\/[\w.-]+)+\.[a-z]{1,5}$/.test(value)) return true;
  // AWS ends a secret's name in six random characters.
  if (/^[a-z_-]{2,}(?:\/[a-z_-]{2,})+-[A-Za-z\d]{6}$/.test(value)) return true;
  if (!value.includes('/') || !/^[\w./@:#*~-]+$/.test(value)) return false;
  // Base64 has slashes too, but what lies between them is random and in both cases.
  return !value.split('/').some((part) => hasBothCases(part) && looksRandom(part));
}

function isCode(value: string): boolean {
  const name = /^!?[a-z_$][\w$]*(?=[([<]|\??\.[a-z_]|::|->)/i.exec(value)?.[0];
  if (name === undefined) return /^--?[a-z-]+(?:=|$)/.test(value);
  return !hasRandomPart(value) || /^[a-z_.]{3,}(?:[([<]|$)/.test(value);
}

function isConstantName(value: string): boolean {
  return /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) && !/[A-Z\d]{16}/.test(value);
}

/** A class or a test: `InvalidGrantError400`. */
function isClassName(value: string): boolean {
  const hasCodeWord =
    /^(?:Test|Invalid)[A-Z]|[a-z](?:Error|Exception|Test|Service|Handler|Controller|Provider|Manager|Form|Page|Dto|Policy|Modal|Flow)(?:V?\d{0,4}$|[A-Z_])/.test(
      value,
    );
  return hasCodeWord && /^\w+$/.test(value) && !looksRandom(value);
}

function isTicket(value: string): boolean {
  return /^(?:[A-Z][A-Z\d]{1,9}-|(?:[\w-]+\/[\w-]+|PR|GH|issue)?#|!|(?:TS|PR|ERR|E))\d{1,6}$/.test(
    value,
  );
}

/** A version, a date, a time, a range or an amount with its unit. */
function isMeasure(value: string): boolean {
  if (/^(?:[\w@/-]*[@-]|[v^~>=]*)\d+\.[\dx]+(?:[.+-][\w.]{1,12}){0,3}$/.test(value)) return true;
  if (/^\d{4}-\d\d-\d\d/.test(value)) return true;
  return /^[~<>]?\d[\d.,:_+-]{0,9}(?:[a-z%]{1,10}(?:[/-][a-z]+)*)?$/.test(value);
}

function isTechnicalTerm(value: string): boolean {
  return value.length <= 28 && TECHNICAL_TERM.test(value) && !/[!@#$%]/.test(value);
}

/** Whether a value cannot be a secret, whatever label it has. */
export function isHarmless(written: string): boolean {
  // A render puts a backslash before what Markdown would take for markup.
  const value = written.replace(/\\(?=[^\w\s]|_)/g, '');
  return [
    isPlaceholder,
    isWellKnown,
    isAddress,
    isPath,
    isCode,
    isConstantName,
    isClassName,
    isTicket,
    isMeasure,
    isTechnicalTerm,
  ].some((isOfKind) => isOfKind(value));
}
