import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { ignores: ["page/**"], languageOptions: { globals: globals.node } },
  { files: ["page/**"], languageOptions: { globals: { ...globals.browser } } },
];
