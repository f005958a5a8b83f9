// Runs projects in scratch-vm. Jobs come as JSON on stdin, and results go to the file named.
const fs = require("node:fs");
const VM = require("scratch-vm");

async function opened(file) {
  const vm = new VM();
  await vm.loadProject(fs.readFileSync(file));
  vm.runtime.currentStepTime = 1000 / 30;
  return vm;
}

/** The sprite alone, in a project that has nothing else. */
async function carried(from) {
  const { targets } = JSON.parse(from.toJSON());
  const stage = { ...targets[0], variables: {}, lists: {}, broadcasts: {} };
  const vm = new VM();
  await vm.loadProject({ targets: [stage], meta: { semver: "3.0.0" } });
  await vm.addSprite(from.toJSON(from.runtime.getSpriteTargetByName("Network").id));
  vm.runtime.currentStepTime = 1000 / 30;
  return vm;
}

const shared = (vm, name, type = "") =>
  vm.runtime.getTargetForStage().lookupVariableByNameAndType(name, type);

const result = (vm) => ({
  answer: shared(vm, "answer").value,
  confidence: shared(vm, "confidence").value,
  outputs: [...shared(vm, "outputs", "list").value],
});

function predict(vm, input) {
  shared(vm, "input", "list").value = input.map((cell) => cell ?? "");
  const start = performance.now();
  vm.runtime.startHats("event_whenbroadcastreceived", { BROADCAST_OPTION: "predict" });
  while (vm.runtime.threads.length) vm.runtime._step();
  return { ...result(vm), seconds: (performance.now() - start) / 1000 };
}

async function frames(vm, count) {
  for (let i = 0; i < count; i++) {
    vm.runtime.requestRedraw();
    vm.runtime._step();
    await null; // so that a block which waits for a promise goes on
  }
}

/** Click beside the pad, and then draw each stroke, in Scratch's own coordinates. */
async function draw(vm, strokes) {
  for (const stroke of [[[200, 0]], ...strokes]) {
    for (const [x, y, isDown] of [...stroke.map((at) => [...at, true]), [...stroke.at(-1), false]]) {
      vm.postIOData("mouse", { x: x + 240, y: 180 - y, canvasWidth: 480, canvasHeight: 360, isDown });
      await frames(vm, isDown ? 2 : 6);
    }
  }
  return { ...result(vm), pixels: [...shared(vm, "input", "list").value] };
}

async function reply(vm, typed) {
  const said = [];
  vm.runtime.on("SAY", (target, type, text) => text && said.push(String(text)));
  vm.greenFlag();
  for (const text of typed) {
    await frames(vm, 5);
    vm.runtime.emit("ANSWER", text);
  }
  await frames(vm, 20);
  return { ...result(vm), said };
}

(async () => {
  const results = [];
  for (const job of JSON.parse(fs.readFileSync(0, "utf8"))) {
    let vm = await opened(job.file);
    if (vm.extensionManager._loadedExtensions.size) throw new Error("It needs an extension.");
    if (job.carry) vm = await carried(vm);
    const found = (job.inputs ?? []).map((input) => predict(vm, input));
    if (job.typed) found.push(await reply(vm, job.typed));
    if (job.drawings) vm.greenFlag(), await frames(vm, 3);
    for (const strokes of job.drawings ?? []) found.push(await draw(vm, strokes));
    results.push(found);
  }
  fs.writeFileSync(process.argv[2], JSON.stringify(results));
  process.exit();
})();
