// The whole of the item that the address names.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ReportItem } from '../data.js';
import { useAddressedRef } from './address.js';
import { moment } from './format.js';
import { Developments, Priority } from './item-row.js';
import { eventIdOf, isEvent, itemAt } from './report.js';
import { Age, BranchName, ItemLink, TypeTag, Words } from './text.js';

/** One row of the table, unless it has no value. */
function Fact({ name, values = [] }: { name: string; values?: ComponentChildren[] }): VNode | null {
  if (values.length === 0) return null;
  return (
    <div>
      <dt>{name}</dt>
      {values.map((value) => (
        <dd>{value}</dd>
      ))}
    </div>
  );
}

function WholeItem({ item }: { item: ReportItem }): VNode {
  const words = (text: string): VNode => <Words text={text} />;
  const link = (ref: string): VNode => <ItemLink to={ref} />;
  const recorded = (
    <>
      {moment(item.time)} (<Age time={item.time} />)
    </>
  );
  return (
    <>
      <p class="meta">
        <Priority item={item} />
        <TypeTag type={item.type} />
        <span class="tag">{item.state}</span>
      </p>
      <h2 id="item-title">{words(item.summary)}</h2>
      {item.details && <p class="details">{words(item.details)}</p>}
      {item.isCut && <p class="cut">This is shortened. The command below prints all of it.</p>}
      <Developments item={item} />
      <dl>
        <Fact name="Recorded" values={[recorded]} />
        <Fact name="By" values={item.agent ? [words(item.agent)] : []} />
        <Fact name="Branch" values={[<BranchName name={item.context} />]} />
        <Fact name="Follows from" values={isEvent(item) ? [] : [link(eventIdOf(item.ref))]} />
        <Fact name="Next actions" values={item.nextActions?.map(words)} />
        <Fact name="Closes" values={item.closes?.map(link)} />
        <Fact name="Files" values={item.files?.map(words)} />
        <Fact name="Labels" values={item.labels && [words(item.labels.join(', '))]} />
        <Fact name="Command" values={[<code>git handoff show {eventIdOf(item.ref)}</code>]} />
      </dl>
    </>
  );
}

/** The address is anyone's to write, so none of it is shown as part of a command. */
function MissingItem(): VNode {
  return (
    <>
      <h2 id="item-title">This item is not in the page</h2>
      <p class="details">
        It may be closed, archived, or newer than this report. <code>git handoff show</code> finds
        it by the reference in the address.
      </p>
    </>
  );
}

function CopyLink(): VNode {
  const [label, setLabel] = useState('Copy link');
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(location.href);
      setLabel('Copied');
    } catch {
      setLabel('Copy it from the address bar');
    }
  }
  return (
    <button type="button" aria-live="polite" onClick={() => void copy()}>
      {label}
    </button>
  );
}

export function ItemDialog(): VNode {
  const [ref, leave] = useAddressedRef();
  const dialog = useRef<HTMLDialogElement>(null);
  const closeButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (ref === null) return dialog.current?.close();
    if (!dialog.current?.open) dialog.current?.showModal();
    closeButton.current?.focus();
  }, [ref]);

  // A closed action has no item of its own, so an old link to it shows its event.
  const item = ref === null ? undefined : (itemAt(ref) ?? itemAt(eventIdOf(ref)));
  function leaveIfOutside({ target }: MouseEvent): void {
    if (target === dialog.current) leave();
  }
  return (
    <dialog ref={dialog} aria-labelledby="item-title" onCancel={leave} onClick={leaveIfOutside}>
      {ref !== null && (
        <div class="sheet" key={ref}>
          <div class="actions">
            <CopyLink />
            <button type="button" ref={closeButton} onClick={leave}>
              Close
            </button>
          </div>
          {item ? <WholeItem item={item} /> : <MissingItem />}
        </div>
      )}
    </dialog>
  );
}
