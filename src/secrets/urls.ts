// Finds secrets inside URLs: a password before the host, a signature, the path of a webhook.
import { matchOf, type Match } from './match.js';
import { isKey, isPassword } from './values.js';

const WITH_PASSWORD =
  /\b[a-z][\w+]{1,30}\\?:\/\/(?<user>[^\s:/"'`]{0,100}):(?<value>[^\s/"'`]{1,200})@[\w[$<{][^\s"'`,)]{0,300}/dgi;
/** `user:password@host`, as Go's drivers and copy tools take it, and Oracle's `user/password@host`. The search starts at the rare `@`. */
const WITHOUT_SCHEME =
  /@(?<=(?:[\s"'`=]\w{2,40}:|(?:sqlplus |:thin:)\w{2,40}\/)(?<value>[^\s/"'`:]{6,60})@)(?!sha\d)[a-z\d][\w.(:-]{2,99}/dg;
const WITH_KEY_AS_USER =
  /\bhttps?:\/\/(?<value>[\w-]{20,200})(?::[\w-]{0,20})?@(?<host>[\w.-]{1,99})/dg;
const SIGNED =
  /[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature|code|appid)=(?<value>[\w%+/=-]{20,999})/dgi;
const WEBHOOK =
  /(?:hooks\.slack\.com|hooks\.zapier\.com|\/webhookb2|\/[Ww]ebhooks?)\/(?:[\w@-]{1,80}\/){1,5}(?<value>[\w-]{20,200})/dg;
const KEY_IN_PATH = /\.(?:infura\.io|alchemy\.com)\/(?:ws\/)?v\d\/(?<value>[\w-]{20,200})/dg;

function passwordMatches(text: string): Match[] {
  return [...text.matchAll(WITH_PASSWORD)]
    .filter(({ groups }) => groups?.value !== groups?.user)
    .map((found) => matchOf('password in a URL', found))
    .filter(({ value }) => isPassword(value, 'literal'));
}

function bareMatches(text: string): Match[] {
  return [...text.matchAll(WITHOUT_SCHEME)]
    .map((found) => matchOf('password in a URL', found))
    .filter(({ value }) => isPassword(value, 'nearby'))
    .map((match) => ({ ...match, context: match.value + match.context }));
}

function keyMatches(text: string): Match[] {
  // What Sentry puts before its host is public.
  const asUser = [...text.matchAll(WITH_KEY_AS_USER)].filter(
    ({ groups }) => !groups?.host?.includes('sentry'),
  );
  return [...asUser, ...[SIGNED, WEBHOOK, KEY_IN_PATH].flatMap((form) => [...text.matchAll(form)])]
    .map((found) => matchOf('key in a URL', found))
    .filter(({ value }) => isKey(value, 'assigned'));
}

export function urlMatches(text: string): Match[] {
  const passwords = text.includes('@') ? [...passwordMatches(text), ...bareMatches(text)] : [];
  const hasUrl = text.includes('?') || /https?:\/\//.test(text);
  const keys = hasUrl ? keyMatches(text) : [];
  return [...passwords, ...keys];
}
