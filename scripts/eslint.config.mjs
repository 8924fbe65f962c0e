import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["internal/view/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["internal/install/{script,pi,opencode}/**/*.{js,jsx}"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  // This ESLint does not see that a component is used in JSX. The compiler checks those.
  {
    files: ["**/*.jsx"],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
];
