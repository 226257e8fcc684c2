// The limits of what is imported, each at its edge and just past it.

import assert from "node:assert/strict";
import { existsSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { MiB, nestedNbt, zipOf } from "./support/bombs.mjs";
import { McprWriter, text } from "./support/mcpr-writer.mjs";
import { capPrograms, configFile, run, scratchFolder, succeed } from "./support/program.mjs";
import { readCsv } from "./support/trace.mjs";

const isCapped = capPrograms({ mebibytes: 192, seconds: 60 });

function written(t, name, contents) {
  const file = path.join(scratchFolder(t), name);
  writeFileSync(file, contents);
  return file;
}

/** Gives what `info` says of the recording, with the import's warnings. */
async function imported(source) {
  const { status, stderr } = await run("import", source, "-o", `${source}.aimg`);
  assert.equal(status, 0, stderr);
  await succeed("verify", `${source}.aimg`);
  const rows = async () => {
    await succeed("export", `${source}.aimg`, "-o", `${source}.csv`);
    return readCsv(`${source}.csv`);
  };
  return { ...JSON.parse(await succeed("info", `${source}.aimg`, "--json")), stderr, rows };
}

async function assertRefused(source, cause) {
  const { status, stderr } = await run("import", source, "-o", `${source}.aimg`);
  assert.equal(status, 1, stderr);
  assert.match(stderr, cause);
  assert(!existsSync(`${source}.aimg`));
}

describe("a CSV trace", () => {
  const trace = (t, ...rows) => written(t, "trace.csv", ["tick,actor,x,y,z", ...rows].join("\n"));

  test("has 400 actors at once, and the 401st is left out and counted", async (t) => {
    const crowd = Array.from({ length: 401 }, (_, n) => `0,p${n},${n},0,0`);
    const full = await imported(trace(t, ...crowd.slice(0, 400)));
    assert.deepEqual([full.actors.length, full.dropped.actors, full.stderr], [400, 0, ""]);

    const past = await imported(trace(t, ...crowd));
    assert.deepEqual([past.actors, past.dropped.actors], [full.actors, 1]);
    assert.match(past.stderr, /more than 400 actors/);
  });

  test("lasts 30 minutes, and keeps what came before a later tick", async (t) => {
    const full = await imported(trace(t, "35999,Ann,2,0,0", "0,Ann,1,0,0"));
    assert.deepEqual([full.ticks, full.dropped.ending, full.stderr], [36_000, false, ""]);

    for (const tick of [36_000, 2 ** 53]) {
      const past = await imported(trace(t, "0,Ann,1,0,0", "35999,Ann,2,0,0", `${tick},Ann,3,0,0`));
      assert.match(past.stderr, /reached its limit of 1800 seconds/);
      assert(past.dropped.ending);
      assert.deepEqual(await past.rows(), await full.rows());
    }
  });

  test("has ticks to 2^53 and coordinates to 10^9, exactly, and no others", async (t) => {
    for (const sign of ["", "-"]) {
      const cells = ["9007199254740992", "1000000000.000", "999999999.999"].map((n) => sign + n);
      const [row] = await (await imported(trace(t, `${cells[0]},Ann,${cells.slice(1)},0`))).rows();
      assert.deepEqual([String(row.tick), row.x, row.y], cells);

      await assertRefused(trace(t, `${sign}9007199254740993,Ann,0,0,0`), /line 2: tick .* further/);
      for (const x of ["1000000000.001", "1e308", "inf"]) {
        await assertRefused(trace(t, `0,Ann,${sign}${x},0,0`), /line 2: x .* further from 0/);
      }
      await assertRefused(trace(t, `0,Ann,0,${sign}NaN,0`), /line 2: y .* not a number/);
    }
  });

  test("may have any number of empty cells, and 16,384 columns", async (t) => {
    const padded = await imported(trace(t, `0,Ann,1,2,3${",".repeat(8 * MiB)}`));
    assert.equal(padded.actors.length, 1);

    const wide = (columns) => {
      const gap = ",".repeat(columns - 4);
      return written(t, "wide.csv", `tick,actor,x,y${gap}z\n0,Ann,1,2${gap}3`);
    };
    assert.equal((await (await imported(wide(16_384))).rows())[0].z, "3.000");
    await assertRefused(trace(t, `0,Ann,1,2,3${",1".repeat(8 * MiB)}`), /line 2: .* 16384 cells/);
  });

  test("is refused unread past 1 GiB, and says so if memory runs out before", async (t) => {
    const file = trace(t, "0,Ann,0,0,0");
    truncateSync(file, 1024 * MiB + 1);
    await assertRefused(file, /the limit is 1073741824/);
    if (isCapped) {
      truncateSync(file, 1024 * MiB);
      await assertRefused(file, /not enough memory/);
    }
  });
});

describe("an .mcpr file", () => {
  const level = { name: "minecraft:overworld", type: "minecraft:overworld" };
  const overworld = { ...level, minY: -64, worldHeight: 384 };
  const place = { x: 8, y: 64, z: 8 };

  /**
   * A pig, what `middle` writes and gives, and a tick later a cow, who shows that it was read on.
   * `others` replace the ZIP's entries.
   */
  function capture(t, middle, others = {}, method = undefined) {
    const writer = new McprWriter("1.21.4");
    writer.configure([overworld]);
    writer.enter("login", overworld, place);
    writer.chunk(overworld, 0, 0, []);
    writer.spawn(2, "pig", place);
    writer.tick = 1;
    const [start, pieces] = [writer.takeFrames(), middle(writer) ?? []];
    writer.tick += 1;
    writer.spawn(3, "cow", place);
    const entries = {
      "recording.tmcpr": [start, ...pieces, writer.takeFrames()],
      "metaData.json": [Buffer.from(JSON.stringify({ protocol: writer.protocol, duration: 1 }))],
    };
    return written(t, "capture.mcpr", zipOf({ ...entries, ...others }, method));
  }

  const mobs = ({ actors }) =>
    actors.flatMap(({ kind }) => /pig|cow|bat/.exec(kind) ?? []).join(" ");
  const nothing = () => {};
  /** A packet that the import has no use for. */
  const filler = (writer, size) => {
    const start = writer.encode("custom_payload", { channel: "a:b", data: Buffer.of() });
    writer.writeBytes(Buffer.concat([start], size));
  };

  test("has packets of 8 MiB, and is kept up to a longer one", async (t) => {
    const full = await imported(capture(t, (writer) => filler(writer, 8 * MiB)));
    assert.deepEqual([mobs(full), full.stderr], ["pig cow", ""]);

    for (const size of [8 * MiB + 1, 2 ** 31 - 1]) {
      const header = Buffer.alloc(8);
      header.writeInt32BE(size, 4);
      const past = await imported(capture(t, () => [header, Buffer.alloc(8 * MiB + 1)]));
      assert.equal(mobs(past), "pig");
      assert.match(past.stderr, RegExp(`read only up to .* its length as ${size} bytes`));
    }
  });

  test("has NBT 512 deep, and a packet with deeper is skipped and counted", async (t) => {
    const deep = (depth) =>
      capture(t, (writer) => {
        const metadata = [{ key: 2, type: "optional_component", value: text("") }];
        const start = writer.encode("entity_metadata", { entityId: 2, metadata }).subarray(0, -4);
        writer.writeBytes(Buffer.concat([start, nestedNbt(depth), Buffer.of(0xff)]));
      });
    assert.equal((await imported(deep(512))).stderr, "");
    for (const depth of [513, 2_000_000]) {
      const past = await imported(deep(depth));
      assert.equal(mobs(past), "pig cow");
      assert.match(past.stderr, /could not read 1 packets? \(entity_metadata/);
    }
  });

  test("loses only the packet that has a position which is NaN or too far out", async (t) => {
    const withBat = (x) => capture(t, (writer) => writer.spawn(4, "bat", { ...place, x }));
    const far = await imported(withBat(1e9));
    assert.equal((await far.rows()).find(({ actor }) => actor === "bat").x, "1000000000.000");
    for (const x of [1e9 + 0.001, NaN, -Infinity]) {
      const past = await imported(withBat(x));
      assert.equal(mobs(past), "pig cow");
      assert.match(past.stderr, /could not read 1 packets? \(spawn_entity/);
    }
  });

  test("may leap to its 30th minute, and is kept up to a longer leap", async (t) => {
    const leaping = (to) => capture(t, (writer) => void (writer.tick = to - 1));
    const full = await imported(leaping(35_999));
    assert.deepEqual([full.ticks, mobs(full), full.stderr], [36_000, "pig cow", ""]);
    for (const tick of [36_000, Math.floor(2 ** 31 / 50)]) {
      const past = await imported(leaping(tick));
      assert.deepEqual([mobs(past), past.dropped.ending], ["pig", true]);
      assert.match(past.stderr, /reached its limit of 1800 seconds/);
    }
  });

  test("is read a piece at a time, though it inflates to more than the memory", async (t) => {
    const bomb = capture(t, (writer) => {
      filler(writer, MiB);
      return [[writer.takeFrames(), 400]];
    });
    assert.equal(mobs(await imported(bomb)), "pig cow");
  });

  test("may have millions of events at one time, which take ticks of their own", async (t) => {
    const floods = {
      marks: (writer) => writer.write("animation", { entityId: 2, animation: 0 }),
      sections: (writer) => writer.chunk(overworld, 0, 0, [[{ x: 0, y: 0, z: 0 }, 1]]),
      bodies: (writer) => {
        writer.write("entity_destroy", { entityIds: [2] });
        writer.spawn(2, "pig", place);
      },
      blocks: (writer) => {
        const records = Array.from({ length: 32 }, (_, n) => (n % 2) << 12);
        writer.write("multi_block_change", { chunkCoordinates: { x: 0, y: 0, z: 0 }, records });
      },
    };
    const thousands = { marks: 1500, sections: 60, bodies: 300, blocks: 100 };
    for (const [kind, write] of Object.entries(floods)) {
      const bomb = capture(t, (writer) => {
        write(writer);
        return [[Buffer.concat(Array(1000).fill(writer.takeFrames())), thousands[kind]]];
      });
      assert.match(mobs(await imported(bomb)), /cow/, kind);
    }
  });

  test("is refused if it is packed by a method that can inflate a millionfold", async (t) => {
    const bzip2 = 12;
    await assertRefused(capture(t, nothing, {}, bzip2), /is not stored or deflated/);
  });

  test("has JSON of 4 MiB, however deep, and no more", async (t) => {
    const padded = (json, size) => [Buffer.from(json.padEnd(size))];
    const [metadata, markers] = ['{"protocol":769}', '[{"realTimestamp":0}]'];
    const full = await imported(
      capture(t, nothing, {
        "metaData.json": padded(metadata, 4 * MiB),
        "markers.json": padded(markers, 4 * MiB),
      }),
    );
    assert.deepEqual([full.marks.marker, full.stderr], [1, ""]);

    const bomb = [[Buffer.alloc(MiB, " "), 400]];
    for (const [pieces, cause] of /** @type {any} */ ([
      [padded(metadata, 4 * MiB + 1), /longer than 4194304 bytes/],
      [bomb, /longer than 4194304 bytes/],
      [[Buffer.alloc(4 * MiB, "[")], /more than 200000 brackets/],
    ])) {
      await assertRefused(capture(t, nothing, { "metaData.json": pieces }), cause);
      const unmarked = await imported(capture(t, nothing, { "markers.json": pieces }));
      assert.equal(mobs(unmarked), "pig cow");
      assert.match(unmarked.stderr, cause);
    }
  });
});

test("a TOML file has 1 MiB, and is refused if it is longer or nests deeply", async (t) => {
  const asConfig = (toml) => configFile(t, toml);
  const asAdapter = (toml) => configFile(t, `adapter = "${configFile(t, toml)}"`);
  const serving = (config) => {
    const flags = ["--listen", "127.0.0.1:0", "--data", scratchFolder(t)];
    return run("serve", "--config", config, ...flags, "missing.aimg");
  };
  for (const [use, start] of /** @type {any} */ ([
    [asConfig, ""],
    [asAdapter, 'game = "g"\n'],
  ])) {
    for (const [toml, cause] of /** @type {any} */ ([
      [`${start}#`.padEnd(MiB), /missing\.aimg/],
      [`${start}#`.padEnd(MiB + 1), /limit is 1048576|may be 1 MiB/],
      [`a = ${"[".repeat(500_000)}`, /line 1: /],
      [`a = ${"{a=".repeat(300_000)}`, /line 1: /],
      [`${"a.".repeat(500_000)}a = 1`, /more than 10000 dots/],
      [`[${"a.".repeat(10_001)}a]`, /more than 10000 dots/],
      [`[${"a.".repeat(10_000)}a]`, /line 1: unknown key a/],
    ])) {
      const { status, stderr } = await serving(use(toml));
      assert.equal(status, 1, `${toml.slice(0, 20)}: ${stderr}`);
      assert.match(stderr, cause);
    }
  }
});
