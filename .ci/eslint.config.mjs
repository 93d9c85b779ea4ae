import js from "@eslint/js";

const globals = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["bin/", "dist/", "**/node_modules/"] },
  js.configs.recommended,
  {
    // JXA: plain scripts, with only what osascript adds.
    files: ["**/*.js"],
    languageOptions: {
      ecmaVersion: 2021,
      sourceType: "script",
      globals: globals("Application", "Automation", "ObjC", "ObjectSpecifier", "Path", "$", "delay"),
    },
    rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-new-func": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    // The views, and the page that hosts them in tests, run in a browser.
    files: ["cmd/kairos/internal/views/parts/*.js", ".ci/views/*.mjs"],
    languageOptions: { ecmaVersion: 2022, globals: globals("ResizeObserver", "clearTimeout", "document", "matchMedia", "setTimeout", "window") },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals("URL", "URLSearchParams", "console", "fetch", "process") } },
];
