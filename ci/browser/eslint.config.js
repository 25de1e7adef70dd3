import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["ci/browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["harness/internal/report/html/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off", // The scripts share their names, and tsc checks them together.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"]
        .map((property) => ({ property, message: "An agent's text must stay text: use el()." }))],
    },
  },
];
