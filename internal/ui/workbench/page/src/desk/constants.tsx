// Other values for a model's constants, as -D gives them.

import { useState } from "preact/hooks";
import { Action, Dialog } from "./dialog";
import type { Desk, Work } from "./work";

export function Constants({ desk, work, onClose }: { desk: Desk; work: Work; onClose: () => void }) {
  const [typed, setTyped] = useState(new Map(Object.entries(work.constants)));
  const written = new Map(desk.read.reading?.constants.map(({ name, value }) => [name, value]));
  const names = [...new Set([...written.keys(), ...Object.keys(work.constants)])];
  const apply = (values: Map<string, string>) => {
    desk.setConstants(Object.fromEntries([...values].flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : [])).sort()));
    onClose();
  };
  const submit = (event: Event) => {
    event.preventDefault();
    apply(typed);
  };
  return (
    <Dialog title="Constants" onClose={onClose}>
      <p>
        {names.length > 0 ? (
          "An expression here takes the place of the model's own, except in a claim that sets that constant itself."
        ) : (
          <>
            This model has none. Declare one as in <code>const N = 2;</code>
          </>
        )}
      </p>
      <form id="constants" class="constants scroll" onSubmit={submit}>
        {names.map((name) => (
          <label key={name}>
            <code>{name}</code>
            <input
              class="code"
              aria-label={name}
              spellcheck={false}
              autocomplete="off"
              value={typed.get(name) ?? ""}
              onInput={(event) => setTyped(new Map(typed).set(name, event.currentTarget.value))}
            />
            <span class="faint">{written.has(name) ? <code>{written.get(name)}</code> : "not"} in the model</span>
          </label>
        ))}
      </form>
      <div class="bar">
        {names.length > 0 && (
          <button type="submit" form="constants" class="primary">
            Set
          </button>
        )}
        {Object.keys(work.constants).length > 0 && <Action label="Use the model's own" onClick={() => apply(new Map())} />}
        <Action label="Cancel" onClick={onClose} />
      </div>
    </Dialog>
  );
}
