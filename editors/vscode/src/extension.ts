// Starts `ccscheck lsp`, which does all the work.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("ccscheck");
  const command = settings.get("path", "ccscheck");
  const args = ["lsp", ...settings.get<string[]>("flags", [])];
  const documentSelector = ["file", "untitled"].flatMap((scheme) => ["ccs", "svl"].map((language) => ({ scheme, language })));
  client = new LanguageClient("ccscheck", "ccscheck", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage("ccscheck did not start. Install it, or check the settings ccscheck.path and ccscheck.flags.");
  }
}

async function restart(): Promise<void> {
  await deactivate();
  await start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("ccscheck.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ccscheck") && restart()),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}
