// Runs a Python script in the Pyodide of a folder that node.py has laid out.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, script] = [process.cwd(), process.argv[2]];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide", "pyodide.mjs")).href);
const python = await loadPyodide({ env: { PYDANTIC_DISABLE_PLUGINS: "__all__" } });
python.mountNodeFS("/folder", folder);
python.mountNodeFS("/packages", join(folder, "packages"));
try {
  python.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
