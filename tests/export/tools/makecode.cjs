// Compiles the .ts files of the current folder with MakeCode's own command line, for V1 and V2,
// or given "V2", for that alone.
const fs = require("node:fs");
const path = require("node:path");
const { mainCli } = require("pxt-core/built/pxt.js");

const target = path.dirname(require.resolve("pxt-microbit/package.json"));
const files = ["main.ts", ...fs.readdirSync(".").filter((f) => /(?<!^main)\.ts$/.test(f))];
// A new project's dependencies, for which the package holds its run time ready built.
const dependencies = { core: "*", radio: "*", microphone: "*" };
const disablesVariants = process.argv[2] === "V2" ? ["mbdal"] : [];
fs.writeFileSync("pxt.json", JSON.stringify({ name: "a", dependencies, files, disablesVariants }));
mainCli(target, ["build", "--install", "--localbuild"]);
