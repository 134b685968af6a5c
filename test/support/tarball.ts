import { readFileSync } from 'node:fs';
import { PROJECT } from './checkout.ts';

let packed;

/** The bytes of `npm pack`. The build that the other tests are using is not redone. */
export function packageTarball({ home }) {
  if (packed) return packed;
  const manifest = JSON.parse(readFileSync(`${PROJECT}package.json`, 'utf8'));
  home.write('packing/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  home.sh(`cd "${PROJECT}"; cp -R dist hooks merge-driver .gitattributes.example "$HOME/packing"`);
  const name = home.in('packing').sh('npm pack --silent').trim();
  packed = readFileSync(home.path(`packing/${name}`));
  return packed;
}
