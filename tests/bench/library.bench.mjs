// The black box, seeking and allocations. library_bench takes the measurements.

import { execFileSync } from "node:child_process";
import path from "node:path";

import { program } from "../interop/support/program.mjs";
import { absolute, bytes, nanoseconds, relative, rounded } from "./figure.mjs";

/** @type {(...load: (string | number)[]) => Record<string, number>} */
const bench = (...load) =>
  JSON.parse(
    execFileSync(path.join(path.dirname(program), "tests/bench/library_bench"), load.map(String), {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    }),
  );

const tenfold = { atMost: 10 };
const none = { atMost: 0 };

function blackBox() {
  const box = bench("ring", 2500);
  const small = bench("ring", 2000);
  const large = bench("ring", 20_000);
  return [
    relative("black box tick, all fed", box.tick, box.deques_tick, nanoseconds, { atLeast: 2 }),
    relative("its p99", box.tick_p99, box.deques_tick_p99, nanoseconds),
    relative("against `memcpy` of its input", box.tick, box.memcpy_tick, nanoseconds),
    relative("with only changes fed", box.changes_tick, box.deques_tick, nanoseconds),
    {
      ...relative("black box memory, 60 s", box.bytes, box.deques_bytes, bytes),
      ...absolute("black box memory, 60 s", box.bytes, bytes, { atMost: 8e6 }),
    },
    relative(
      "a tick with a capture, against one without",
      box.capture_tick,
      box.tick,
      nanoseconds,
      { atMost: 5 },
    ),
    absolute("allocations in 12,000 warm ticks of the black box", box.allocations, rounded, none),
    relative("tick, 20,800 bodies against 2,080", large.tick, small.tick, nanoseconds, tenfold),
    relative("the deques' tick, likewise", large.deques_tick, small.deques_tick, nanoseconds),
    relative("memory, likewise", large.bytes, small.bytes, bytes, tenfold),
    relative(
      "a tick with a capture, likewise",
      large.capture_tick,
      small.capture_tick,
      nanoseconds,
      tenfold,
    ),
  ];
}

function playback() {
  const short = bench("playback", 3, 50_000);
  const long = bench("playback", 30, 50_000);
  const bare = bench("playback", 30, 500);
  const large = bench("playback", 300, 500_000);
  const twice = { atMost: 2 };
  const fifty = { atLeast: 50 };
  return [
    relative("open and seek, 30 minutes against 3", long.seek, short.seek, nanoseconds, twice),
    relative("against decoding from the start", long.seek, long.from_start, nanoseconds, fifty),
    relative("the same with 500 block changes", bare.seek, bare.from_start, nanoseconds, fifty),
    relative(
      "`load` and seek, 30 minutes against 3",
      long.loaded_seek,
      short.loaded_seek,
      nanoseconds,
      twice,
    ),
    relative(
      "against decoding from the start",
      long.loaded_seek,
      long.from_start,
      nanoseconds,
      fifty,
    ),
    absolute("`next death`, 30 minutes on", long.next_death, nanoseconds),
    absolute("allocations in 1,200 warm ticks of playback", long.warm_allocations, rounded, none),
    absolute("and in 1,200 that have yet to be decoded", long.cold_allocations, rounded),
    relative(
      "open and seek at ten times the length and blocks",
      large.seek,
      long.seek,
      nanoseconds,
      tenfold,
    ),
    relative("memory of `load` at ten times", large.open_bytes, long.open_bytes, bytes, tenfold),
  ];
}

export default function measure() {
  return [...blackBox(), ...playback()];
}
