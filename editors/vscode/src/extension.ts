import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const pathSetting = "agentpack.path";

let client: LanguageClient | undefined;
// Restarts take turns, so that two quick ones do not leave two servers running.
let lastRestart = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const outputChannel = window.createOutputChannel("agentpack", { log: true });
  const restart = () => (lastRestart = lastRestart.then(deactivate).then(start));

  async function start(): Promise<void> {
    const command = workspace.getConfiguration().get<string>(pathSetting) || "agentpack";
    // One server serves every folder, and knows which files are its own.
    const documentSelector = [
      { scheme: "file", language: "markdown" },
      { scheme: "file", pattern: "**/*.md" }, // VS Code gives some instruction files a language of their own
    ];
    client = new LanguageClient("agentpack", { command, args: ["lsp"] }, { documentSelector, outputChannel });
    await client.start().catch(() => void explainFailure(command));
  }

  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("agentpack.restart", restart),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(pathSetting) && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  // It fails only for a server that is not running.
  await client?.dispose().catch(() => undefined);
  client = undefined;
}

async function explainFailure(command: string): Promise<void> {
  const message = `Could not start "${command} lsp". Install agentpack on your PATH, or set ${pathSetting}.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", pathSetting);
  }
}
