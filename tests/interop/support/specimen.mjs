// Makes up values from minecraft-data's description of a type, so that a test can send one of
// everything. Each is as full as can be: options are present, and lists have two entries.

import assert from "node:assert/strict";

const nbt = { type: "compound", value: { text: { type: "string", value: "words" } } };

/** @type {Record<string, unknown>} */
const primitives = {
  void: undefined,
  bool: true,
  i8: 2,
  u8: 2,
  i32: 0x12345678,
  varint: 2,
  optvarint: 300,
  varlong: 2 ** 30,
  f32: 1.1,
  f64: 1.1,
  string: "minecraft:name",
  UUID: "12345678-1234-4234-8234-123456789abc",
  position: { x: 1, y: 2, z: 3 },
  anonymousNbt: nbt,
  anonOptionalNbt: nbt,
};

export class Specimens {
  /** @type {string[]} The named types that are being made, since some hold themselves. */
  #open = [];

  /**
   * @param {any} types
   * @param {boolean} inline Spells out registry entries, rather than giving their ids.
   */
  constructor(types, inline) {
    this.types = types;
    this.inline = inline;
  }

  /**
   * Every choice of a container whose `type` field picks the layout of its last.
   *
   * @param {string} name
   * @returns {any[]}
   */
  everyKind(name) {
    const fields = this.types[name][1];
    const { type } = fields.find((/** @type {any} */ field) => field.name === "type");
    const { mappings } = (this.types[type] ?? type)[1];
    return Object.values(mappings).map((kind) => this.#container(fields, { type: kind }));
  }

  /**
   * @param {any} type
   * @param {any} siblings The fields before it in its container.
   * @returns {any}
   */
  #make(type, siblings) {
    if (typeof type === "string") {
      return type in primitives ? primitives[type] : this.#named(type, siblings);
    }
    const [kind, options] = type;
    switch (kind) {
      case "container":
        return this.#container(options, {});
      case "array":
        return Array.from({ length: siblings[options.count] ?? options.count ?? 2 }, () =>
          this.#make(options.type, siblings),
        );
      case "option":
        return this.#open.includes(options) ? undefined : this.#make(options, siblings);
      case "mapper":
        return Object.values(options.mappings)[this.inline ? 1 : 0];
      case "switch": {
        const chosen = options.fields[siblings[options.compareTo]] ?? options.default ?? "void";
        return this.#make(chosen, siblings);
      }
      case "registryEntryHolder":
        return this.inline
          ? { [options.otherwise.name]: this.#make(options.otherwise.type, siblings) }
          : { [options.baseName]: 2 };
      case "registryEntryHolderSet":
        return this.inline
          ? { [options.otherwise.name]: [1, 300] }
          : { [options.base.name]: "minecraft:tag" };
      default:
        return assert.fail(`there is no specimen of ${kind}`);
    }
  }

  /**
   * @param {string} name
   * @param {any} siblings
   */
  #named(name, siblings) {
    this.#open.push(name);
    const value = this.#make(this.types[name], siblings);
    this.#open.pop();
    return value;
  }

  /**
   * @param {any[]} fields
   * @param {any} given
   */
  #container(fields, given) {
    const value = { ...given };
    for (const { name, anon, type } of fields) {
      if (anon) {
        Object.assign(value, this.#make(type, value));
      } else {
        value[name] ??= this.#make(type, value);
      }
    }
    return value;
  }
}
