package afterimage;

import afterimage.wire.Wire;

/** A block's coordinates. */
public record BlockPos(int x, int y, int z) {
  Wire.BlockPos wire() {
    return Wire.BlockPos.newBuilder().setX(x).setY(y).setZ(z).build();
  }

  Wire.BlockChange change(String became, String was) {
    return Wire.BlockChange.newBuilder().setAt(wire()).setBecame(became).setWas(was).build();
  }
}
