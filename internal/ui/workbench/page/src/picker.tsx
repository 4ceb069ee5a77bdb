// A button that asks the user for files.

import { useRef } from "preact/hooks";

export function Picker({ label, multiple, onPick }: { label: string; multiple?: boolean; onPick: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const picked = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0) onPick(files);
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" hidden multiple={multiple} onChange={picked} />
    </>
  );
}
