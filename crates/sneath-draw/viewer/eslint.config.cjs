// The scripts are joined into one, in which tsc finds the names that are not defined.
module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" },
  },
];
