// A button that asks the user for files.

import { useRef } from "preact/hooks";

interface Props {
  label: string;
  title?: string;
  multiple?: boolean;
  /** Asks for a folder, and gives all the files in it and below it. */
  folder?: boolean;
  onPick: (files: File[]) => void;
}

export function Picker({ label, title, multiple, folder, onPick }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const picked = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0 || folder) onPick(files);
  };
  return (
    <>
      <button type="button" title={title} onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" hidden aria-label={label} multiple={multiple} {...{ webkitdirectory: folder }} onChange={picked} />
    </>
  );
}
