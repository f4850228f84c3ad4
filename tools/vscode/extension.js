// Starts `mew lsp`. The grammar colours keywords and literals, and all else comes from the server.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("mew").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "mew" }));
  const initializationOptions = { colourNamesOnly: true };
  client = new LanguageClient("mew", "Mew", { command, args: ["lsp"] }, { documentSelector, initializationOptions });
  return client.start();
};

exports.deactivate = () => client?.stop();
