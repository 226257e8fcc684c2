// Puts right what minecraft-data has wrong of the packets that we send. Import it before any client
// is made, since minecraft-protocol compiles each protocol once.

import minecraftData from "minecraft-data";

// A potion's contents have no name until protocol 768, as ViaVersion's PotionContents shows.
const { SlotComponent } = /** @type {any} */ (minecraftData("1.21.1").protocol).types;
const [, fields] = SlotComponent[1][1].type[1].fields.potion_contents;
fields.splice(
  0,
  fields.length,
  ...fields.filter((/** @type {{ name: string }} */ { name }) => name !== "customName"),
);
