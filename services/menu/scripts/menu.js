/* exported run */

// Draws each line of standard input as the menu, and prints the command of each click.
// It decides nothing, and ends when its input does.

const utf8 = 4;
const accessory = 1;
const variableLength = -1;

// Global, since the item leaves the menu bar once nothing refers to it.
let statusItem;
let listener;
let unread = "";

function say(handle, line) {
  handle.writeData($(line + "\n").dataUsingEncoding(utf8));
}

// An exception in a callback would vanish, and leave a menu that no longer follows.
function callback(work) {
  return {
    types: ["void", ["id"]],
    implementation(sender) {
      try {
        work(sender);
      } catch (error) {
        say($.NSFileHandle.fileHandleWithStandardError, String(error));
        $.NSApplication.sharedApplication.terminate($());
      }
    },
  };
}

function makeItem(item) {
  if (!item.title) return $.NSMenuItem.separatorItem;
  const made = $.NSMenuItem.alloc.initWithTitleActionKeyEquivalent(item.title, "clicked:", "");
  made.target = listener;
  made.enabled = Boolean(item.command || item.items);
  if (item.command) made.representedObject = $(item.command);
  if (item.items) made.submenu = makeMenu(item.items);
  return made;
}

function makeMenu(items) {
  const menu = $.NSMenu.alloc.init;
  menu.autoenablesItems = false;
  for (const item of items) menu.addItem(makeItem(item));
  return menu;
}

function draw(picture) {
  const image = $.NSImage.imageWithSystemSymbolNameAccessibilityDescription(picture.symbol, picture.label);
  if (!image.isNil()) image.template = true;
  statusItem.button.image = image;
  statusItem.button.title = image.isNil() ? picture.label : "";
  statusItem.button.toolTip = picture.label;
  statusItem.menu = makeMenu(picture.items);
}

// The input is ASCII, so it can arrive cut anywhere.
function readInput(input) {
  const data = input.availableData;
  if (Number(data.length) === 0) {
    $.NSApplication.sharedApplication.terminate($());
    return;
  }
  const lines = (unread + ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, utf8))).split("\n");
  unread = lines.pop();
  if (lines.length > 0) draw(JSON.parse(lines.pop()));
  input.waitForDataInBackgroundAndNotify;
}

function report(item) {
  const command = ObjC.unwrap(item.representedObject);
  // A framework may have printed part of a line.
  if (command) say($.NSFileHandle.fileHandleWithStandardOutput, "\n" + command);
}

function run() {
  ObjC.import("Cocoa");
  const app = $.NSApplication.sharedApplication;
  app.setActivationPolicy(accessory);
  const input = $.NSFileHandle.fileHandleWithStandardInput;
  ObjC.registerSubclass({
    name: "KairosMenuListener",
    superclass: "NSObject",
    methods: { "clicked:": callback(report), "readable:": callback(() => readInput(input)) },
  });
  listener = $.KairosMenuListener.alloc.init;
  statusItem = $.NSStatusBar.systemStatusBar.statusItemWithLength(variableLength);
  $.NSNotificationCenter.defaultCenter.addObserverSelectorNameObject(listener, "readable:", $.NSFileHandleDataAvailableNotification, input);
  input.waitForDataInBackgroundAndNotify;
  app.run;
}
