/**
 * NBT as minecraft-protocol decodes it, without the type tags.
 *
 * @param {any} tag
 * @returns {any}
 */
export function plain({ type, value }) {
  switch (type) {
    case "compound":
      return Object.fromEntries(Object.entries(value).map(([name, tag]) => [name, plain(tag)]));
    case "list":
      return value.value.map((/** @type {unknown} */ item) => plain({ ...value, value: item }));
    default:
      return value;
  }
}

/**
 * The words of a text component, without their style.
 *
 * @param {any} component
 * @returns {string}
 */
export function textOf(component) {
  if (typeof component === "string") {
    return component;
  }
  return (component.text ?? "") + (component.extra ?? []).map(textOf).join("");
}
