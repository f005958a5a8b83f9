// Compiles the .ts files of the current folder with MakeCode's own command line, for V1 and V2.
const fs = require("node:fs");
const path = require("node:path");
const { mainCli } = require("pxt-core/built/pxt.js");

const target = path.dirname(require.resolve("pxt-microbit/package.json"));
const files = ["main.ts", ...fs.readdirSync(".").filter((f) => /(?<!^main)\.ts$/.test(f))];
// A new project's dependencies, for which the package holds its run time ready built.
const dependencies = { core: "*", radio: "*", microphone: "*" };
fs.writeFileSync("pxt.json", JSON.stringify({ name: "project", dependencies, files }));
mainCli(target, ["build", "--install", "--localbuild"]);
