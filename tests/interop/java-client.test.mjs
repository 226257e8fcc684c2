// The Java client's jar, with nothing else on the class path, against the real program. Its side of
// each case is in java/Trials.java, which asks for what it cannot do by printing a line.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";

import { unzipSync } from "fflate";

import { defer } from "./support/cleanup.mjs";
import { ClientHost } from "./support/client-host.mjs";
import { patience } from "./support/patience.mjs";
import { scratchFolder } from "./support/program.mjs";
import { readExport } from "./support/recorded.mjs";
import { offlineUuid, startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const jar = path.join(root, "build/java/afterimage-client.jar");
const quickStart = "-XX:TieredStopAtLevel=1";
assert(existsSync(jar), `there is no ${jar}: run scripts/build-java`);

/** Compiles the trials with the manual's two examples, and returns the class path. */
async function compile(t) {
  const folder = scratchFolder(t);
  const manual = readFileSync(path.join(root, "docs/plugins.md"), "utf8");
  const [duels, push] = [...manual.matchAll(/```java\n([^`]*)```/g)].map(([, code]) => code);
  const imports = "import java.nio.file.*; import java.util.*; import java.util.concurrent.*;";
  const bukkit = /\b(JavaPlugin|Listener|EventHandler|PlayerDeathEvent)\b/g;
  const parameters = "Afterimage afterimage, long tick, UUID player, UUID zombie";
  const source = `${imports}\n${duels.replace(bukkit, "Bukkit.$1")}
    class Pushing { void push(${parameters}) { ${push} } }`;
  writeFileSync(path.join(folder, "Duels.java"), source);

  const sources = globSync([`${import.meta.dirname}/java/*.java`, `${folder}/*.java`]);
  const options = [`-J${quickStart}`, "-Xlint:all", "-Werror", "-cp", jar, "-d", folder];
  await promisify(execFile)("javac", [...options, ...sources]);
  return [jar, folder].join(path.delimiter);
}

/** What a trial may ask for. */
function services(t) {
  const host = new ClientHost(t);
  const viewers = [];
  let seated;
  const requests = {
    start: () => host.start(),
    stop: () => host.stop(),
    crash: () => host.crash(),
    freeze: () => host.freeze(),
    thaw: () => host.thaw(),
    checkWalk: (id) => host.checkWalk(id),
    checkRestated: (id) => host.checkRestated(id),
    uuidOf: offlineUuid,
    checkCamera: () => seated.gets("camera"),
    seatViewer: async () => (seated = await host.seatViewer()).uuid,
    async startOnTcp() {
      const { port, token } = await host.startOnTcp();
      return `${port} ${token.trim()}`;
    },
    async startProxy() {
      await host.start("--upstream", `127.0.0.1:${(await startUpstream(t)).port}`);
    },
    async join(name) {
      viewers.push(await join(t, host, { name }));
      return offlineUuid(name);
    },
    async checkRegions(id) {
      const rows = await readExport(t, id, host.data);
      const paths = Map.groupBy(rows, ({ actor }) => actor);
      assert.equal(paths.size, 8);
      for (const steps of paths.values()) {
        assert(steps.every(({ x }, i) => i === 0 || x >= steps[i - 1].x));
        assert.equal(steps.at(-1).x, 5);
      }
      assert.equal((await host.info(id)).marks.step, 8 * 500);
    },
    async checkGhosts() {
      for (const viewer of viewers) {
        await viewer.until("two ghosts", () => viewer.received("spawn_entity").length === 2);
        await viewer.until("the ghosts to go", () => viewer.bodies().length === 0);
      }
    },
  };
  return { cwd: path.dirname(host.data), requests };
}

async function runTrial(t, classPath, trial) {
  const { cwd, requests } = services(t);
  const args = [quickStart, "-cp", classPath, "Trials", trial];
  const java = spawn("java", args, { cwd, timeout: 2 * patience });
  defer(t, () => java.kill());
  let errors = "";
  java.stderr.on("data", (text) => (errors += text));
  const closed = once(java, "close");

  for await (const line of createInterface(java.stdout)) {
    const [request, argument] = line.split(" ");
    const answer = await requests[request](argument);
    java.stdin.write(`${typeof answer === "string" ? answer : ""}\n`);
  }
  assert.deepEqual(await closed, [0, null], errors);
}

test("the jar has its protobuf under a name of ours, and no Bukkit", () => {
  const files = Object.entries(unzipSync(readFileSync(jar)));
  const classes = files.filter(([name]) => name.endsWith(".class"));
  assert(classes.some(([name]) => name === "afterimage/wire/protobuf/ByteString.class"));
  for (const [name, bytes] of classes) {
    assert.match(name, /^afterimage\//);
    assert.doesNotMatch(Buffer.from(bytes).toString("latin1"), /com\/google\/|org\/bukkit/, name);
  }
});

test("the Java client", { concurrency: 2 }, async (outer) => {
  const classPath = await compile(outer);
  const trials = {
    catalog: "records exact ticks over TCP, and works the catalog",
    hits: "checks shots and blows as they were seen",
    largeFile: "moves more ground, a longer file and a longer push than a frame holds",
    playing: "plays bytes, with every control, and calls back on the game's thread",
    restart: "restates its world and its roles after a restart",
    absence: "fails at once while Afterimage is absent, connects when it comes, and closes",
    stall: "bounds what waits for a stalled Afterimage, and then starts afresh",
    regions: "loses nothing that eight threads push at once",
    manual: "runs the manual's duel behind the proxy",
  };
  await Promise.all(
    Object.entries(trials).map(([trial, name]) =>
      outer.test(name, (t) => runTrial(t, classPath, trial)),
    ),
  );
});
