// Writes the page, and the licences of the libraries in it, to a folder. The binary embeds the default, dist.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";
const { metafile } = await build({
  entryPoints: ["src/main.tsx", "src/style.css", "src/index.html", "src/icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  banner: { js: "// The libraries in this file are credited in licences.txt." },
  metafile: true,
});

const libraries = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []));
libraries.add("@dagrejs/graphlib"); // dagre's own bundle holds it
const notices = [...libraries].sort().map((name) => {
  const licence = readdirSync(`node_modules/${name}`).find((file) => /^licen[sc]e/i.test(file));
  return `== ${name} ==\n\n${readFileSync(`node_modules/${name}/${licence}`, "utf8").trim()}\n`;
});
writeFileSync(`${outdir}/licences.txt`, notices.join("\n"));
