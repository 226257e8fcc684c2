// The size of each kind of entity, as of the last version that has it.

import { versions } from "./versions.mjs";

export function hitboxes() {
  const all = versions.flatMap(({ data }) => data.entitiesArray);
  const latest = new Map(all.map((entity) => [entity.name, entity]));
  return [...latest.values()]
    .map(({ name, width, height }) => `{${JSON.stringify(name)}, ${width}, ${height}},`)
    .sort();
}
