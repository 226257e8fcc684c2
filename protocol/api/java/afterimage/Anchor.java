package afterimage;

import afterimage.wire.Wire;

/** The block that a recording is measured from, in a world such as "minecraft:overworld". */
public record Anchor(String world, int x, int y, int z) {
  Wire.Anchor wire() {
    return Wire.Anchor.newBuilder().setWorld(world).setAt(new BlockPos(x, y, z).wire()).build();
  }
}
