// What is released, used far from the checkout: the .deb files, and the source by FetchContent.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "node:test";
import { promisify } from "node:util";

import { program as built, scratchFolder, serveWith } from "./support/program.mjs";
import { join } from "./support/viewer.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const buildFolder = path.dirname(built);
const libraries = ["replay", "adapters", "blackbox", "netcode", "storage"];

const cache = readFileSync(path.join(buildFolder, "CMakeCache.txt"), "utf8");
const skip = cache.includes("-fsanitize") && "a build with sanitizers is not for release";

/** Runs a command, which must succeed, and returns its standard output. */
async function output(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd })).stdout;
  } catch (error) {
    // A compiler's errors come through Ninja on standard output.
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

const namesOf = (files) => files.map((file) => path.basename(file)).sort();

/** Copies a project of tests/package out of the checkout, and returns where to. */
function copyOf(t, project) {
  const folder = scratchFolder(t);
  cpSync(path.join(root, "tests/package", project), folder, { recursive: true });
  return folder;
}

/** Configures a project as on a system without the CMake packages that are `absent`. */
function configure(folder, absent, ...definitions) {
  const disabled = absent.map((name) => `-DCMAKE_DISABLE_FIND_PACKAGE_${name}=ON`);
  return output(folder, "cmake", "-B", "build", "-G", "Ninja", ...disabled, ...definitions);
}

const onlyForTheProgram = ["Boost", "Catch2", "CLI11", "nlohmann_json", "spdlog"];
const notForReplay = [...onlyForTheProgram, "fmt", "OpenSSL", "PkgConfig", "Protobuf"];

test("the .deb files", { skip }, async (t) => {
  const folder = scratchFolder(t);
  await output(folder, "cpack", "--config", path.join(buildFolder, "CPackConfig.cmake"));
  const debs = readdirSync(folder).filter((name) => name.endsWith(".deb"));
  for (const deb of debs) {
    await output(folder, "dpkg-deb", "--extract", deb, "unpacked");
  }
  const prefix = path.join(folder, "unpacked/usr");
  const program = path.join(prefix, "bin/afterimage");
  const data = path.join(prefix, "share/afterimage");
  const prefixPath = `-DCMAKE_PREFIX_PATH=${prefix}`;

  await t.test("depend on real packages, and the program's on none for developers", async () => {
    const depends = {};
    for (const deb of debs) {
      const field = (await output(folder, "dpkg-deb", "--field", deb, "Depends")).trim();
      await output(folder, "dpkg-checkbuilddeps", "-I", "-d", field, "/dev/null");
      depends[deb.split("_")[0]] = field;
    }
    assert.deepEqual(Object.keys(depends), ["afterimage", "libafterimage-dev"]);
    assert.match(depends.afterimage, /libc6 .*libpq5.*libzstd1/);
    assert.doesNotMatch(depends.afterimage, /-dev/);
  });

  await t.test("have the public headers, and no others", () => {
    const headers = libraries.flatMap((name) => filesIn(path.join(root, name, "include")));
    assert.deepEqual(namesOf(filesIn(path.join(prefix, "include"))), namesOf(headers));
  });

  await t.test("name neither the checkout nor the build folder", () => {
    const telling = filesIn(prefix).filter((file) => {
      const bytes = readFileSync(file);
      return bytes.includes(`${root}/`) || bytes.includes(`${buildFolder}/`);
    });
    assert.deepEqual(telling, []);
  });

  await t.test("serve the demo's duel", async (t) => {
    const theatre = await serveWith(t, { AFTERIMAGE: program }, path.join(data, "duel.aimg"));
    const viewer = await join(t, theatre);
    await viewer.until("the first frame", () => viewer.frames.length > 0);
    await viewer.control("pause");
    await viewer.control("seek 0");
    assert.deepEqual(
      viewer.bodies().map((body) => body.name),
      ["Red", "Blue"],
    );
    await viewer.control("speed 8");
    await viewer.control("resume");
    await viewer.until("the loser to go", () => viewer.world.bodies.size === 1);
  });

  await t.test("have a Node client that loads, of the program's version", async () => {
    symlinkSync(path.join(root, "node_modules"), path.join(folder, "node_modules"));
    const manifest = JSON.parse(readFileSync(path.join(data, "api/package.json"), "utf8"));
    const client = await import(path.join(data, "api", manifest.exports));
    assert.equal(typeof client.Afterimage, "function");
    assert.equal(await output(folder, program, "--version"), `afterimage ${manifest.version}\n`);
  });

  await t.test("let a project link every library by find_package", async (t) => {
    const project = copyOf(t, "installed");
    await configure(project, onlyForTheProgram, prefixPath);
    await output(project, "cmake", "--build", "build");

    const adapter = path.join(data, "adapters/football.toml");
    const saved = await output(project, "build/game", adapter, "catalog");
    const listed = await output(project, program, "list", "--json", "--data", "catalog");
    assert.deepEqual(
      JSON.parse(listed).map((entry) => entry.id),
      [saved.trim()],
    );
  });

  await t.test("give a project what its system allows, and say what is missing", async (t) => {
    const project = scratchFolder(t);
    const find = (request) => {
      writeFileSync(
        path.join(project, "CMakeLists.txt"),
        `cmake_minimum_required(VERSION 3.22)
         project(finder LANGUAGES CXX)
         find_package(afterimage ${request})
         get_directory_property(targets IMPORTED_TARGETS)
         list(FILTER targets INCLUDE REGEX ^afterimage::)
         message(STATUS "Imported \${targets}.")`,
      );
      return configure(project, notForReplay, prefixPath);
    };
    assert.match(
      await find("1 REQUIRED"),
      /Imported afterimage::replay;afterimage::blackbox;afterimage::netcode\./,
    );
    await assert.rejects(find("1 REQUIRED storage"), /storage,\s+which\s+needs\s+fmt::fmt/);
    await assert.rejects(find("1 REQUIRED server"), /there is no afterimage::server/);
    await assert.rejects(find("2 REQUIRED"), /requested\s+version\s+"2"/);
  });
});

test("FetchContent gives a project the library that it links, and no more", { skip }, async (t) => {
  // Made afresh, so that it has what is not yet committed.
  const repository = scratchFolder(t);
  const git = (...args) => output(root, "git", `--git-dir=${repository}`, ...args);
  await git("init", "--bare", "--initial-branch=main");
  await git("--work-tree=.", "add", ".");
  await git("--work-tree=.", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All");

  const project = copyOf(t, "fetched");
  const quickly = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"];
  await configure(project, notForReplay, `-DREPOSITORY=${pathToFileURL(repository)}`, ...quickly);
  // With the other libraries' dependencies back, they are on offer, and must still not be built.
  await configure(project, onlyForTheProgram, "-UCMAKE_DISABLE_FIND_PACKAGE_[fOP]*");
  const commands = readFileSync(path.join(project, "build/compile_commands.json"), "utf8");
  assert.match(commands, /afterimage_storage/);
  assert.doesNotMatch(commands, / -W|afterimage_server/);

  await output(project, "cmake", "--build", "build");
  assert.equal(await output(project, "build/game"), "Ann got to 0.5\n");
  const archives = filesIn(path.join(project, "build")).filter((file) => file.endsWith(".a"));
  assert.deepEqual(namesOf(archives), ["libafterimage_replay.a"]);

  assert.match(await output(project, "ctest", "--test-dir", "build", "-N"), /Total Tests: 0/);
  const installed = await output(project, "cmake", "--install", "build", "--prefix", "prefix");
  assert.doesNotMatch(installed, /Installing/);
});
