// The whole file for each trace in ../shared/traces, against gzipped deltas.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { succeed } from "../interop/support/program.mjs";
import { bytes, relative } from "./figure.mjs";

const traces = path.resolve(import.meta.dirname, "../../../shared/traces");

export default async function measure() {
  if (!existsSync(traces)) {
    console.error("skipped: ../shared/traces is absent");
    return [];
  }
  const folder = mkdtempSync(path.join(tmpdir(), "afterimage-"));
  const figures = [];
  for (const name of readdirSync(traces).filter((file) => file.endsWith(".csv"))) {
    const trace = path.join(traces, name);
    const sizeWith = async (/** @type {string[]} */ ...options) => {
      const file = path.join(folder, "trace.aimg");
      await succeed("import", trace, "-o", file, ...options);
      return statSync(file).size;
    };
    const script = path.join(traces, "baseline_sizes.py");
    const baseline = JSON.parse(execFileSync("python3", [script, trace]).toString()).delta_gzip;
    const coarse = await sizeWith("--look-steps", "256");
    const whole = await sizeWith();
    const thinned = await sizeWith("--tolerance", "0.05", "--angle-tolerance", "1");
    figures.push(
      relative(`${name}, 256 steps in a turn`, coarse, baseline, bytes, { atMost: 0.5 }),
      relative(`${name}, default precision`, whole, baseline, bytes, { atMost: 0.7 }),
      relative(`${name}, thinned to 5 cm and 1°`, thinned, baseline, bytes),
    );
  }
  rmSync(folder, { recursive: true });
  return figures;
}
