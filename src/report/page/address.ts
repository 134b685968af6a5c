// Each item has an address: the file's own, followed by `#item=<reference>`.
import { useEffect, useState } from 'preact/hooks';

export function linkTo(ref: string): string {
  return `#${new URLSearchParams({ item: ref })}`;
}

function refInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('item');
}

/** The reference that the address names, and the function that takes it out again. */
export function useAddressedRef(): [ref: string | null, leave: () => void] {
  const [ref, setRef] = useState(refInAddress);
  useEffect(() => {
    const follow = (): void => setRef(refInAddress());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);

  function leave(): void {
    // Setting an empty hash would scroll to the top.
    history.replaceState(null, '', location.href.replace(/#.*/, ''));
    setRef(null);
  }
  return [ref, leave];
}
