// Files that the user picks or downloads.

const largest = 24 * 2 ** 20;

/** Gives each file's bytes in base64, by name. The server decodes them as it does any file. */
export async function encode(files: File[]): Promise<Record<string, string>> {
  if (files.reduce((size, file) => size + file.size, 0) > largest) throw new Error("The workbench takes files of up to 24 MiB.");
  const read = (file: File) =>
    new Promise<[string, string]>((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve([file.name, String(reader.result).split(";base64,")[1] ?? ""]);
      reader.onerror = () => reject(reader.error);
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
