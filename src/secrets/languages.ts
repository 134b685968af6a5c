// What a password and a key are called in other languages. Each list is the inside of a regular expression.

export const PASSWORD_ABROAD = [
  'passwort|kennwort|wachtwoord|lösenord|passord|adgangskode|salasana',
  'contraseña|senha|mot de passe|mdp|parola|şifre|hasło|heslo|jelszó',
  'парол[ьяем]{1,2}|κωδικός|kata sandi|mật khẩu',
  '密[码碼]|口令|パスワード|비밀번호',
].join('|');

export const KEY_ABROAD = [
  'schlüssel|sleutel|clave|chave|chiave|clé|jeton|klucz',
  'ключ|токен|секрет',
  '[密秘][钥鑰]|令牌|トークン|シークレット|토큰',
].join('|');

/** `is`, between a label and its value. */
export const IS_ABROAD = ' (?:ist|lautet|es|est|é|è|är|er|jest|je|adalah|là):? |[是为為は]|[는은] ';
