// The proxy with its black box on, against one made of minecraft-protocol and a plain TCP relay.

/** @import { Socket } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { Upstream } from "../interop/support/upstream.mjs" */
/** @import { Point } from "../interop/support/world.mjs" */

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

import { defer } from "../interop/support/cleanup.mjs";
import { until } from "../interop/support/patience.mjs";
import { scratchFolder, serve, succeed } from "../interop/support/program.mjs";
import { tap } from "../interop/support/tap.mjs";
import { distance, readCsv, tolerance } from "../interop/support/trace.mjs";
import { startUpstream } from "../interop/support/upstream.mjs";
import { absolute, bytes, nanoseconds, relative } from "./figure.mjs";
import { cpuOf, memoryOf, metricsOf } from "./gauges.mjs";
import { Arena, packetsToClient, packetsToServer, playersInArena } from "./proxy-traffic.mjs";
import { trial } from "./trial.mjs";

const warmTicks = 40;
const measuredTicks = 120;
const allTicks = warmTicks + measuredTicks;

/**
 * @typedef {object} Load
 * @property {number} clients
 * @property {boolean} [moving] Whether each client answers each tick with a move of its own.
 */

/**
 * What stands between the players and the server.
 *
 * @typedef {object} Middle
 * @property {number} port
 * @property {{ pid: number }} process
 * @property {(arena: Arena, load: Load) => Promise<void>} [check] Run once the traffic has passed.
 * @typedef {(t: TestContext, upstream: Upstream) => Promise<Middle>} StartMiddle
 */

/** One way of one connection. It fails on any byte that arrives changed. */
class Lane {
  #from;
  /** @type {Array<{ rest: Buffer, sent: number, onArrival?: (nanoseconds: number) => void }>} */
  #underWay = [];

  /**
   * @param {Socket} from
   * @param {Socket} to Whose bytes nobody else reads from now on.
   */
  constructor(from, to) {
    this.#from = from;
    to.unpipe().removeAllListeners("data");
    to.on("data", (arrived) => this.#take(arrived)).resume();
  }

  get idle() {
    return this.#underWay.length === 0;
  }

  /**
   * @param {Buffer} burst
   * @param {(nanoseconds: number) => void} [onArrival] Of its last byte.
   */
  send(burst, onArrival) {
    this.#underWay.push({ rest: burst, sent: performance.now(), onArrival });
    this.#from.write(burst);
  }

  /** @param {Buffer} arrived */
  #take(arrived) {
    for (let taken = 0; taken < arrived.length;) {
      const burst = this.#underWay[0] ?? assert.fail("bytes arrived that were never sent");
      const size = Math.min(burst.rest.length, arrived.length - taken);
      assert(arrived.compare(burst.rest, 0, size, taken, taken + size) === 0, "bytes were changed");
      taken += size;
      burst.rest = burst.rest.subarray(size);
      if (burst.rest.length === 0) {
        this.#underWay.shift();
        burst.onArrival?.(1e6 * (performance.now() - burst.sent));
      }
    }
  }
}

/** @type {StartMiddle} */
const nothing = async (_, { port }) => ({ port, process });

/** @type {(kind: string) => StartMiddle} */
const baseline = (kind) => async (t, upstream) => {
  const child = fork(path.join(import.meta.dirname, "proxy-baseline.mjs"), [
    kind,
    String(upstream.port),
  ]);
  defer(t, () => child.kill());
  const [port] = await once(child, "message");
  return { port, process: { pid: Number(child.pid) } };
};

/** @type {StartMiddle} */
async function afterimage(t, upstream) {
  const data = scratchFolder(t);
  const flags = ["--upstream", `127.0.0.1:${upstream.port}`, "--metrics", "127.0.0.1:0"];
  const { port, process } = await serve(t, ...flags, "--data", data);
  const check = async (/** @type {Arena} */ arena, /** @type {Load} */ load) => {
    assert.equal((await metricsOf(process)).unread_packets_total, 0);
    await assertRecorded(arena, load, data);
  };
  return { port, process, check };
}

/**
 * Fails unless a capture has each body moving round its circle, and nowhere else.
 *
 * @param {Arena} arena
 * @param {Load} load
 * @param {string} data The proxy's folder.
 */
async function assertRecorded(arena, { moving }, data) {
  const id = (await succeed("capture", String(arena.bodies[0].name), "--data", data)).trim();
  const file = path.join(data, "capture.csv");
  await succeed("export", id, "-o", file, "--data", data);
  const paths = [...Map.groupBy(readCsv(file), ({ actor }) => actor).values()].map((rows) =>
    rows.map(({ x, y, z }) => ({ x: Number(x), y: Number(y), z: Number(z) })),
  );
  assert.equal(paths.length, arena.bodies.length);

  // A player is where their own client says, whatever the others are told.
  for (let body = moving ? 0 : playersInArena; body < arena.bodies.length; body++) {
    const circle = Array.from({ length: allTicks + 1 }, (_, tick) => arena.place(body, tick));
    const tickAt = (/** @type {Point} */ seen) =>
      circle.findIndex((at) => distance(seen, at) <= tolerance.distance);
    const ticks = paths.map((seen) => seen.map(tickAt)).find((found) => !found.includes(-1));
    assert(ticks, `the capture has nobody on the circle of body ${body}`);
    // A mob is sent on every third tick, and a proxy that is held up hears several as one.
    const places = new Set(ticks).size;
    assert(places > allTicks / 10 && Math.max(...ticks) > allTicks - 3, `body ${body} has gaps`);
  }
}

/**
 * Logs an arena's players in, and shows them each other and the mobs.
 *
 * @param {TestContext} t
 * @param {Upstream} upstream
 * @param {Middle} middle
 * @param {Arena} arena
 */
function enter(t, upstream, middle, arena) {
  const join = async (/** @type {typeof arena.bodies[0]} */ player) => {
    const client = tap(t, middle, String(player.name));
    const connection = await upstream.connection(String(player.name));
    await connection.configure();
    connection.self = player;
    connection.enter();
    arena.bodies.filter((body) => body !== player).forEach((body) => connection.spawn(body));
    await connection.ping();
    return {
      down: new Lane(connection.socket, client.socket),
      up: new Lane(client.socket, connection.socket),
    };
  };
  return Promise.all(arena.bodies.slice(0, playersInArena).map(join));
}

/**
 * The server writes to each player in turn every 50 ms, or when all of the last tick has arrived: a
 * proxy that fell behind would take several ticks in one read, and so have less to do.
 *
 * @param {Array<{ down: Lane, up: Lane }>} players
 * @param {Array<ReturnType<Arena["traffic"]>>} ticks
 * @param {Load} load
 * @returns {Promise<number[]>} How long each write took to arrive, shortest first.
 */
async function play(players, ticks, { moving }) {
  /** @type {number[]} */
  const delays = [];
  for (const traffic of ticks) {
    const nextTick = sleep(50);
    for (const [i, { down, up }] of players.entries()) {
      down.send(traffic[i].toClient, (delay) => {
        delays.push(delay);
        if (moving) {
          up.send(traffic[i].toServer);
        }
      });
      await nextTurn();
    }
    await nextTick;
    await until("all to arrive", () => players.every(({ down, up }) => down.idle && up.idle));
  }
  return delays.sort((a, b) => a - b);
}

/**
 * @param {StartMiddle} startMiddle
 * @param {Load} load
 */
const relayThrough = (startMiddle, load) =>
  trial(async (t) => {
    const { clients, moving } = load;
    const upstream = await startUpstream(t, { radius: 0, script: (joining) => joining.logIn() });
    const middle = await startMiddle(t, upstream);
    const empty = memoryOf(middle.process);

    const arenas = Array.from(
      { length: clients / playersInArena },
      (_, i) => new Arena(upstream, i),
    );
    const ticks = Array.from({ length: allTicks }, (_, tick) =>
      arenas.flatMap((arena) => arena.traffic(tick + 1)),
    );
    const players = [];
    for (const arena of arenas) {
      players.push(...(await enter(t, upstream, middle, arena)));
    }

    await play(players, ticks.slice(0, warmTicks), load);
    const cpuBefore = cpuOf(middle.process);
    const delays = await play(players, ticks.slice(warmTicks), load);
    const packets = clients * measuredTicks * (packetsToClient + (moving ? packetsToServer : 0));
    const figures = {
      cpu: (cpuOf(middle.process) - cpuBefore) / packets,
      memory: (memoryOf(middle.process) - empty) / clients,
      median: delays[Math.floor(delays.length / 2)],
      p99: delays[Math.floor(delays.length * 0.99)],
    };
    await middle.check?.(arenas[arenas.length - 1], load);
    return figures;
  });

export default async function measure() {
  const [usual, moving] = [{ clients: 100 }, { clients: 100, moving: true }];
  const direct = await relayThrough(nothing, usual);
  const ours = await relayThrough(afterimage, usual);
  const parsing = await relayThrough(baseline("minecraft-protocol"), usual);
  const plain = await relayThrough(baseline("tcp"), usual);
  const oursMoving = await relayThrough(afterimage, moving);
  const parsingMoving = await relayThrough(baseline("minecraft-protocol"), moving);
  const tenfold = await relayThrough(afterimage, { clients: 1000 });

  const cpu = "proxy, 100 clients: CPU a packet";
  const growth = "proxy, 1,000 clients against 100";
  return [
    relative(`${cpu}, against minecraft-protocol`, ours.cpu, parsing.cpu, nanoseconds, {
      atMost: 0.1,
    }),
    relative(`${cpu}, as each also moves`, oursMoving.cpu, parsingMoving.cpu, nanoseconds),
    relative(`${cpu}, against a TCP relay in Node`, ours.cpu, plain.cpu, nanoseconds),
    absolute("proxy: median latency added", ours.median - direct.median, nanoseconds),
    relative(
      "proxy: median latency, against the TCP relay",
      ours.median,
      plain.median,
      nanoseconds,
    ),
    relative("proxy: p99 latency, against the TCP relay", ours.p99, plain.p99, nanoseconds),
    relative(`${growth}: CPU a packet`, tenfold.cpu, ours.cpu, nanoseconds, { atMost: 1 }),
    relative(`${growth}: memory for each`, tenfold.memory, ours.memory, bytes, { atMost: 1 }),
  ];
}
