import js from "@eslint/js";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // tsc knows Node's globals, and reports any other name that is not defined.
      "no-undef": "off",
    },
  },
];
