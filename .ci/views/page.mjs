// The page that hosts a view under the official bridge, as a chat would. esbuild bundles it.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const ask = async (what, body) => (await fetch(what, { method: "POST", body: JSON.stringify(body) })).json();
const bridges = [];
let theme = "light";

window.toldModel = [];

window.setTheme = (name) => {
  theme = name;
  document.documentElement.style.colorScheme = name;
  bridges.forEach((bridge) => bridge.setHostContext({ theme }));
};

// showTool draws a tool's view, and calls the tool unless its result is given. Like Claude Desktop, it passes on only the text.
window.showTool = async (name, input, result) => {
  const answer = result ? { content: [{ type: "text", text: JSON.stringify(result) }] } : ask("call", { name, arguments: input });
  const [html, { content }] = await Promise.all([ask("view", { name }), answer]);
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.title = name;
  document.body.append(frame);

  const abilities = { serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "Kairos' own host", version: "1" }, abilities, { hostContext: { theme } });
  bridges.push(bridge);
  bridge.oncalltool = (params) => ask("call", params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onupdatemodelcontext = async (params) => {
    window.toldModel.push(params.content[0].text);
    return {};
  };
  const ready = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult({ content });
};
