/* exported host */
/* global show, notice */

// host speaks MCP Apps with the page around this one.
const host = {
  input: {},
  lastID: 0,
  waiting: new Map(),

  // start calls draw with the tool's result, when it comes.
  async start(draw) {
    const giveUp = () => show(notice("alert", "This result could not be drawn. The text in the chat holds all of it."));
    window.addEventListener("error", giveUp);
    window.addEventListener("unhandledrejection", giveUp);
    window.addEventListener("message", (event) => {
      if (event.source === window.parent && event.data?.jsonrpc === "2.0") host.receive(event.data, draw);
    });
    const { hostContext } = await host.ask("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "Kairos", version: "1" },
      appCapabilities: {},
    });
    host.follow({ theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light", ...hostContext });
    host.post({ method: "ui/notifications/initialized" });
    new ResizeObserver(host.reportSize).observe(document.body);
  },

  receive(message, draw) {
    switch (message.method) {
      case undefined:
        host.waiting.get(message.id)?.(message);
        host.waiting.delete(message.id);
        break;
      case "ui/notifications/tool-input":
        host.input = message.params.arguments ?? {};
        break;
      case "ui/notifications/tool-result":
        draw(host.read(message.params));
        break;
      case "ui/notifications/tool-cancelled":
        show(notice("status", "The call was cancelled."));
        break;
      case "ui/notifications/host-context-changed":
        host.follow(message.params);
        break;
      case "ping":
      case "ui/resource-teardown":
        host.post({ id: message.id, result: {} });
        break;
      default:
        if ("id" in message) host.post({ id: message.id, error: { code: -32601, message: "Method not found" } });
    }
  },

  post(message) {
    window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  },

  ask(method, params) {
    const id = ++host.lastID;
    return new Promise((resolve, reject) => {
      host.waiting.set(id, (answer) => (answer.error ? reject(new Error(answer.error.message)) : resolve(answer.result)));
      host.post({ id, method, params });
    });
  },

  // call gives the tool's result, or an object with an error.
  async call(name, args) {
    try {
      return host.read(await host.ask("tools/call", { name, arguments: args }));
    } catch {
      return { error: { code: "no_answer", message: "Kairos did not answer." } };
    }
  },

  // read takes the text, since Claude Desktop does not pass structured content on.
  read(result) {
    const words = result.content?.[0]?.text;
    try {
      return JSON.parse(words);
    } catch {
      return { error: { code: "no_answer", message: words || "The result did not reach this view." } };
    }
  },

  async tellModel(words) {
    try {
      await host.ask("ui/update-model-context", { content: [{ type: "text", text: words }] });
    } catch {
      // A host need not offer this. The model can still look at kairos_activity.
    }
  },

  follow(context) {
    const root = document.documentElement;
    if (context.theme) root.dataset.theme = context.theme;
    for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value);
  },

  reportSize() {
    host.post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
  },
};
