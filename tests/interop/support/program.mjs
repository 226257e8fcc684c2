// The program under test, run as a user runs it. AFTERIMAGE names a build other than the release.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { defer } from "./cleanup.mjs";
import { patience, until } from "./patience.mjs";

const root = path.resolve(import.meta.dirname, "../../..");
export const program = path.resolve(root, process.env.AFTERIMAGE ?? "build/release/afterimage");

/** A sanitizer's usual status is 1, which would pass for an error that the program reported. */
const sanitizerOptions = {
  ASAN_OPTIONS: "exitcode=70",
  UBSAN_OPTIONS: "exitcode=70",
  TSAN_OPTIONS: `exitcode=70:halt_on_error=1:suppressions="${import.meta.dirname}/tsan.supp"`,
};

/** @type {string[]} What each program is started through. */
let launcher = [];
/** How many times longer than usual each may take. */
let slowness = 1;

/**
 * Holds each program that this test file starts to so much memory and processor time. A sanitizer
 * reserves terabytes, so under one only the time is capped. Says whether the memory is.
 *
 * @param {{ mebibytes: number, seconds: number }} caps
 */
export function capPrograms({ mebibytes, seconds }) {
  const sanitized = /__[at]san_init/.test(readFileSync(program, "latin1"));
  slowness = sanitized ? 10 : 1;
  const memory = sanitized ? [] : [`--data=${mebibytes * 2 ** 20}`];
  launcher = ["prlimit", `--cpu=${slowness * seconds}`, ...memory];
  return !sanitized;
}

/** A running program, and what it has printed so far. */
class Process {
  stdout = "";
  stderr = "";
  /** @type {number | string | undefined} The exit code, or the signal that killed it. */
  status;
  crashed = false;
  #child;
  #closed;

  /**
   * @param {string} file
   * @param {string[]} args
   * @param {string} [cwd]
   * @param {NodeJS.ProcessEnv} [environment] Laid over our own.
   */
  constructor(file, args, cwd, environment) {
    assert(existsSync(file), `there is no ${file}: run scripts/build`);
    const env = { ...sanitizerOptions, ...process.env, ...environment };
    const [command, ...words] = [...launcher, file, ...args];
    this.#child = spawn(command, words, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    this.#child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.#closed = once(this.#child, "close").then(([code, signal]) => {
      this.status = code ?? signal;
    });
  }

  get pid() {
    return Number(this.#child.pid);
  }

  /** @param {NodeJS.Signals} signal */
  signal(signal) {
    this.#child.kill(signal);
  }

  /**
   * Waits for it to exit, and kills it if it never does.
   *
   * @param {NodeJS.Signals} [signal] Sent first.
   */
  async finish(signal) {
    if (signal) {
      this.#child.kill(signal);
    }
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), slowness * patience);
    await this.#closed;
    clearTimeout(timer);
    return { status: this.status, stdout: this.stdout, stderr: this.stderr };
  }

  /** Kills it, which is then no fault of a server's. */
  crash() {
    this.crashed = true;
    return this.finish("SIGKILL");
  }
}

/**
 * Runs the program to its end, however that turns out.
 *
 * @param {...string} args
 */
export function run(...args) {
  return new Process(program, args).finish();
}

/**
 * Runs the program, which must succeed, and returns its standard output.
 *
 * @param {...string} args
 */
export async function succeed(...args) {
  const { status, stdout, stderr } = await run(...args);
  assert.equal(status, 0, `afterimage ${args.join(" ")} ended with ${status}:\n${stderr}`);
  return stdout;
}

/**
 * A folder that lasts as long as the test.
 *
 * @param {TestContext} t
 */
export function scratchFolder(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "afterimage-"));
  defer(t, () => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * Writes a config file into a folder of its own, and returns its path.
 *
 * @param {TestContext} t
 * @param {string} toml
 */
export function configFile(t, toml) {
  const file = path.join(scratchFolder(t), "afterimage.toml");
  writeFileSync(file, toml);
  return file;
}

/**
 * Imports a CSV or `.mcpr` file, and returns the path of a recording with the same base name.
 *
 * @param {TestContext} t
 * @param {string} source
 * @param {...string} options
 */
export async function importRecording(t, source, ...options) {
  const recording = path.join(scratchFolder(t), `${path.parse(source).name}.aimg`);
  await succeed("import", source, "-o", recording, ...options);
  return recording;
}

/**
 * Runs one of the examples to its end, however that turns out.
 *
 * @param {string} name
 * @param {...string} args
 */
export function tryExample(name, ...args) {
  return new Process(path.join(path.dirname(program), "examples", name), args).finish();
}

/**
 * Runs one of the examples, which must succeed, and returns its standard output.
 *
 * @param {string} name
 * @param {...string} args
 */
export async function runExample(name, ...args) {
  const { status, stdout, stderr } = await tryExample(name, ...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/**
 * Runs the example that the demo runs, and returns the path of its recording.
 *
 * @param {TestContext} t
 */
export async function recordDemo(t) {
  const recording = path.join(scratchFolder(t), "duel.aimg");
  await runExample("duel", recording);
  return recording;
}

/**
 * Starts a theatre or a proxy on a free port, in a folder of its own. When the test ends it is
 * stopped, and must exit cleanly. A test that has failed shows its log.
 *
 * @param {TestContext} t
 * @param {...string} options Recordings and flags.
 */
export function serve(t, ...options) {
  return serveWith(t, {}, ...options);
}

/**
 * The same, with more variables in its environment. There too, AFTERIMAGE names the program.
 *
 * @param {TestContext} t
 * @param {NodeJS.ProcessEnv} environment
 * @param {...string} options
 */
export async function serveWith(t, environment, ...options) {
  const listen = options.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const args = ["serve", ...listen, ...options];
  const server = new Process(
    environment.AFTERIMAGE ?? program,
    args,
    scratchFolder(t),
    environment,
  );
  defer(t, async () => {
    const { status, stderr } = await server.finish("SIGTERM");
    if ("error" in t && t.error) {
      t.diagnostic(`the server's log ended with:\n${stderr.slice(-2000)}`);
    }
    assert(status === 0 || server.crashed, `the server ended with ${status}:\n${stderr}`);
  });

  const [, port] = await until("the server's address", () => {
    assert.equal(server.status, undefined, `the server did not start:\n${server.stderr}`);
    return /127\.0\.0\.1:(\d+).*\n/.exec(server.stdout);
  });
  return { port: Number(port), process: server };
}

/**
 * A file of the `shared` folder that may lie beside the project, and the `skip` option for a
 * test that reads it.
 *
 * @param {string} name
 */
export function sharedFile(name) {
  const file = path.resolve(root, "../shared", name);
  return { file, skip: !existsSync(file) && `there is no ../shared/${name}` };
}
