// Packets and metadata serializers: an enum of each, and their ids in every version.

import { versions } from "./versions.mjs";

/** @typedef {import("./versions.mjs").GameData} GameData */
/** @typedef {{scope: string, type: string, names: (data: GameData) => string[]}} Family */

/** minecraft-data's names that are keywords in C++. @type {Record<string, string>} */
const respelled = { int: "varint", long: "varlong", float: "float32" };

/**
 * The names of a protocol description's `mapper`, in order of id.
 * @param {[string, {mappings: Record<string, string>}]} mapper
 */
export function mapped([, { mappings }]) {
  const entries = Object.entries(mappings).sort(([a], [b]) => Number(a) - Number(b));
  if (entries.some(([id], index) => Number(id) !== index)) {
    throw new Error(`ids have a gap: ${entries.join(" ")}`);
  }
  return entries.map(([, name]) => name);
}

/**
 * A state's packets in order of id, put right where the game's own report differs.
 * @param {GameData} data
 * @param {string} state
 * @param {string} way
 */
function packets(data, state, way) {
  const names = mapped(data.protocol[state][way].types.packet[1][0].type);
  if (way === "toClient") {
    return names;
  }
  if (state === "play" && data.version.version === 770) {
    // These two are the wrong way round.
    names.splice(0x3c, 2, "spectate", "test_instance_block_action");
  }
  // Only a server sends these.
  return names.filter((name) => name !== "custom_report_details" && name !== "server_links");
}

/** @type {Family[]} */
const families = [
  ...Object.entries({ clientbound: "toClient", serverbound: "toServer" }).flatMap(([scope, way]) =>
    ["Login", "Configuration", "Play"].map((type) => ({
      scope,
      type,
      names: (/** @type {GameData} */ data) => packets(data, type.toLowerCase(), way),
    })),
  ),
  {
    scope: "",
    type: "Serializer",
    names: (data) =>
      mapped(data.protocol.types.entityMetadataEntry[1][1].type).map(
        (name) => respelled[name] ?? name,
      ),
  },
];

/**
 * Each name of a family in alphabetical order, with its id in each version, or -1.
 * @param {Family} family
 */
function numbering(family) {
  const lists = versions.map(({ data }) => family.names(data));
  const names = [...new Set(lists.flat())].sort();
  return names.map((name) => ({ name, ids: lists.map((list) => list.indexOf(name)) }));
}

/**
 * A comment on a name that some versions lack.
 * @param {number[]} ids
 */
function availability(ids) {
  const having = versions.filter((_, index) => ids[index] !== -1);
  if (having.length === versions.length) {
    return "";
  }
  const [first, last] = [having.at(0)?.protocol, having.at(-1)?.protocol];
  return ids.at(-1) === -1 ? `  ///< ${first} to ${last}.` : `  ///< From ${first}.`;
}

export function enums() {
  return families.flatMap((family) => {
    const definition = [
      `enum class ${family.type} : std::uint8_t {`,
      ...numbering(family).map(({ name, ids }) => `  ${name},${availability(ids)}`),
      "};",
    ];
    return family.scope
      ? [`namespace ${family.scope} {`, ...definition, `}  // namespace ${family.scope}`, ""]
      : definition;
  });
}

export function ids() {
  return families.flatMap((family) => {
    const type = [family.scope, family.type].filter(Boolean).join("::");
    const columns = (/** @type {number[]} */ numbers) =>
      numbers.map((number) => String(number).padStart(3));
    return [
      "template <>",
      `constexpr auto id_rows<${type}> = std::to_array<IdRow<${type}>>({`,
      `  // ${columns(versions.map(({ protocol }) => protocol)).join("  ")}`,
      ...numbering(family).map(
        ({ name, ids }) => `   {{${columns(ids).join(", ")}}, ${type}::${name}},`,
      ),
      "});",
      "",
    ];
  });
}
