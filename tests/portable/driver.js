// Runs exported.js on a JSON file of inputs. With a second argument, it times it.
const [file, rounds] = process.argv.slice(2);
const model = require(require("path").resolve("exported.js"));
const inputs = JSON.parse(require("fs").readFileSync(file, "utf8"));

for (let round = 0; round < rounds; round++) {
  const before = process.cpuUsage();
  for (const x of inputs) model.predict(x);
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1e6);
}
if (!rounds) {
  model.check();
  const answers = inputs.map((x) => {
    try {
      return [model.predict(x), model.CLASSES.length ? model.probabilities(x) : []];
    } catch (refusal) {
      return [null, refusal.message];
    }
  });
  console.log(JSON.stringify(answers));
}
