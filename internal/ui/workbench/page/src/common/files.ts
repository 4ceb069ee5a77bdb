// Files that the user picks or downloads.

export const largest = 24 * 2 ** 20;

/** Whether a text of some size takes too long to copy at each key. */
export const isLarge = (size: number) => size > 200_000;

/** Gives the milliseconds without typing after which a text of some size is worth copying. */
export const pauseFor = (size: number) => (isLarge(size) ? 500 + size / 10_000 : 0);

export const fit = (files: File[]) => files.reduce((size, file) => size + file.size, 0) <= largest;

/** The path of a file from a picked folder starts with that folder's name. Any other file has only its own. */
export const pathOf = (file: File) => file.webkitRelativePath || file.name;

export const baseName = (path: string) => path.replace(/^.*\//, "");

/** Gives each file's bytes in base64, by path. The server decodes them as it does any file. */
export async function encode(files: File[]): Promise<Record<string, string>> {
  if (!fit(files)) throw new Error("The workbench takes files of up to 24 MiB.");
  const read = (file: File) =>
    new Promise<[string, string]>((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve([pathOf(file), String(reader.result).split(";base64,")[1] ?? ""]);
      reader.onerror = () => reject(new Error(`${pathOf(file)} cannot be read. It may have been moved, or you may have no permission.`));
      reader.readAsDataURL(file);
    });
  return Object.fromEntries(await Promise.all(files.map(read)));
}

export function download(name: string, text: string, type: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function downloadText({ name, text }: { name: string; text: string }) {
  const file = baseName(name);
  download(file.includes(".") ? file : `${file}.ccs`, text, "application/octet-stream");
}
