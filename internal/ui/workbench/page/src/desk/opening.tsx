// Opening files from the user's computer. A model imports only what was opened with it, or added to it later.

import { useState } from "preact/hooks";
import { call, type Picked, type Watch } from "../common/api";
import { baseName, encode, fit, pathOf } from "../common/files";
import { Picker } from "../common/picker";
import { Action, Dialog } from "./dialog";
import type { Desk, Work } from "./work";

const isModel = (path: string) => /\.(ccs|svl|cwb|caal)$/i.test(path);
const mostFiles = 500;

/** A script may input a file of any name. But a large folder holds other things, so only its models are read. */
function worthReading(folder: File[]) {
  const visible = folder.filter((file) => !pathOf(file).includes("/."));
  const models = visible.filter((file) => isModel(file.name));
  if (models.length === 0) throw new Error("That folder has no model: no file is named *.ccs, *.svl, *.cwb or *.caal.");
  return visible.length <= mostFiles && fit(visible) ? visible : models;
}

/** Leaves out the files that are neither a model nor imported, unless there is nothing else. */
function withoutStrays({ files, mains }: Picked): Picked {
  const models = mains.filter(isModel);
  if (models.length === 0) return { files, mains };
  const strays = new Set(mains.filter((path) => !isModel(path)));
  return { files: Object.fromEntries(Object.entries(files).filter(([path]) => !strays.has(path))), mains: models };
}

export function Open({ desk }: { desk: Desk }) {
  const [choice, setChoice] = useState<Picked>();
  const start = async ({ files: { ...files } }: Picked, main: string, watch: Watch) => {
    if (/\.jsonl$/i.test(main)) throw new Error(`${main} is not a model. Open a history under Linda history.`);
    const text = files[main] ?? "";
    delete files[main];
    desk.add({ ...(await call("editable", { name: main, text, files }, watch)), files });
  };
  const pick = (files: () => File[]) =>
    desk.job.run(async (watch) => {
      const picked = withoutStrays(await call("pick", { files: await encode(files()) }, watch));
      const [only, other] = picked.mains;
      if (only !== undefined && other === undefined) await start(picked, only, watch);
      else setChoice(picked);
    });
  const choose = (picked: Picked, main: string) => {
    setChoice(undefined);
    desk.job.run((watch) => start(picked, main, watch));
  };
  return (
    <>
      <Picker label="Open…" title="Pick a model, together with the files that it imports" multiple onPick={(files) => pick(() => files)} />
      <Picker
        label="Folder…"
        title="Open a model from a folder, which holds the files that it imports"
        folder
        onPick={(files) => pick(() => worthReading(files))}
      />
      {choice && (
        <Dialog title="Which model is to be opened?" onClose={() => setChoice(undefined)}>
          <p>It can import the other files.</p>
          <div class="options long scroll">
            {[...new Set([...choice.mains, ...Object.keys(choice.files).filter(isModel)])].map((path) => (
              <button key={path} type="button" onClick={() => choose(choice, path)}>
                {path} <span class="faint">{!choice.mains.includes(path) && "imported by another"}</span>
              </button>
            ))}
          </div>
          <div class="bar">
            <Action label="Cancel" onClick={() => setChoice(undefined)} />
          </div>
        </Dialog>
      )}
    </>
  );
}

/** A button that gives a model more files to import, or newer ones. A browser tells only their names, so each goes where one of that name is wanted. */
export function AddImports({ desk, work, wanted }: { desk: Desk; work: Work; wanted?: string }) {
  const placeOf = (name: string) => {
    if (wanted !== undefined) return wanted;
    const { missing = [], versions = {} } = desk.read.reading ?? {};
    const beside = work.name.replace(/[^/]*$/, () => name);
    const places = [...missing, ...Object.keys(versions)].filter((path) => baseName(path) === name);
    return places.includes(beside) ? beside : (places[0] ?? beside);
  };
  const add = (files: File[]) =>
    desk.job.run(async (watch) => {
      const picked = await call("pick", { files: await encode(files) }, watch);
      const placed = Object.entries(picked.files).map(([name, text]) => [placeOf(name), text]);
      const { [work.name]: own = work.text, ...added } = Object.fromEntries(placed);
      if (own !== work.text) throw new Error(`Nothing was added: ${work.name} is the model itself. Use Open… for another copy of it.`);
      desk.edit({ files: { ...work.files, ...added } });
    });
  return wanted === undefined ? (
    <Picker label="Imports…" title="Add files that this model may import, or replace them by newer ones" multiple onPick={add} />
  ) : (
    <Picker label={`Add ${wanted}…`} onPick={add} />
  );
}
